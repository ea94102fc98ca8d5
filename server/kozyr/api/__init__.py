"""The service: protobuf, credentials and limits, with thin gRPC and Connect adapters."""
