version: v2
lint:
  use:
    - STANDARD
    - COMMENTS
  ignore_only:
    # A value's name is the reason as it is sent, as in Google's own `ErrorReason`.
    ENUM_VALUE_PREFIX:
      - kozyr/v1/error_reason.proto
breaking:
  use:
    - FILE
