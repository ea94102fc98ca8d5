# It needs a secret named kozyr, with the PostgreSQL URL under the key `db`.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kozyr
spec:
  replicas: 2
  # A version that changes the schema cannot join older nodes: scale to 0 before that upgrade.
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  selector:
    matchLabels:
      app: kozyr
  template:
    metadata:
      labels:
        app: kozyr
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      # Or the service named kozyr would set KOZYR_PORT to an address, which is one of our flags.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app: kozyr
      containers:
        - name: kozyr
          image: kozyr:1.2.0 # build deploy/Dockerfile, push it, and name it here
          env:
            - name: KOZYR_DB
              valueFrom:
                secretKeyRef:
                  name: kozyr
                  key: db
          ports:
            - name: grpc
              containerPort: 50051
            - name: http
              containerPort: 8080
          startupProbe:
            httpGet:
              path: /livez
              port: http
            periodSeconds: 2
            failureThreshold: 300 # a migration may be under way
          readinessProbe:
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 2
            timeoutSeconds: 2
          # Not /healthz: a restart does not cure a database that is down.
          livenessProbe:
            httpGet:
              path: /livez
              port: http
            timeoutSeconds: 5
          lifecycle:
            preStop:
              exec:
                command: [sleep, "5"] # until the service has stopped sending new calls here
          resources:
            requests:
              cpu: "1"
              memory: 512Mi
            limits:
              memory: 2Gi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: tmp
          emptyDir: {}
