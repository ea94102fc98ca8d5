package main

import (
	"context"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

// These codes leave the outcome unknown. Repeating a write is safe if it has a request id.
const retries = `{"methodConfig": [{
	"name": [{"service": "kozyr.v1.GameService"}],
	"retryPolicy": {
		"maxAttempts": 5, "retryableStatusCodes": ["UNAVAILABLE", "UNKNOWN", "INTERNAL"],
		"initialBackoff": "0.2s", "maxBackoff": "2s", "backoffMultiplier": 2
	}
}]}`

// Dial connects without TLS, which suits a server on this machine.
func Dial(address string) (*grpc.ClientConn, error) {
	return grpc.NewClient(address,
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultServiceConfig(retries))
}

// WithToken makes calls carry a seat, host or watch token, or an application's key.
func WithToken(ctx context.Context, token string) context.Context {
	return metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)
}

// Refusal gives the reason and values of an error, or nil if the server did not refuse anything.
func Refusal(err error) *errdetails.ErrorInfo {
	for _, detail := range status.Convert(err).Details() {
		if info, ok := detail.(*errdetails.ErrorInfo); ok && info.Domain == "kozyr" {
			return info
		}
	}
	return nil
}
