package client

import (
	"cmp"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "kozyr/gen/kozyr/v1"
)

// Reason says why the server refused a call, as in errors.Is(err, client.ErrStaleMove).
type Reason string

func (r Reason) Error() string { return string(r) }

// Error is a call that failed.
type Error struct {
	Code             codes.Code
	Reason           Reason            // empty if no answer came, so that the outcome is unknown
	Values           map[string]string // such as the "rule" that an illegal move breaks
	Message          string            // in English
	LocalizedMessage string            // for players: in the client's language, or else Message
}

func (e *Error) Error() string { return e.Message }

// Is matches the error's [Reason].
func (e *Error) Is(target error) bool { return target == e.Reason }

// GRPCStatus lets status.Code read the error.
func (e *Error) GRPCStatus() *status.Status { return status.New(e.Code, e.Message) }

func refusal(code codes.Code, reason Reason, message string) *Error {
	return &Error{Code: code, Reason: reason, Message: message, LocalizedMessage: message}
}

func readError(err error) *Error {
	if known, ok := err.(*Error); ok {
		return known
	}
	failure := status.Convert(err)
	e := refusal(failure.Code(), "", failure.Message())
	for _, detail := range failure.Details() {
		switch detail := detail.(type) {
		case *errdetails.ErrorInfo:
			if detail.Domain == "kozyr" {
				e.Reason, e.Values = Reason(detail.Reason), detail.Metadata
			}
		case *errdetails.LocalizedMessage:
			e.LocalizedMessage = detail.Message
		}
	}
	return e
}

func readPlayError(e *pb.Error) *Error {
	return &Error{codes.Code(e.Code), Reason(e.Reason), e.Values, e.Message, cmp.Or(e.LocalizedMessage, e.Message)}
}
