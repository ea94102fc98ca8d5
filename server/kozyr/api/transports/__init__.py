"""gRPC, Connect and WebSocket: bytes in, bytes out."""
