apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kozyr
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: kozyr
