// Package client calls a Kozyr server over gRPC. It makes request ids, retries safely and resumes
// streams. Its errors are [*Error], or that of the caller's context.
package client

import (
	"cmp"
	"context"
	"crypto/tls"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"

	pb "kozyr/gen/kozyr/v1"
)

// Options are a client's settings. The zero value suits a server on this machine.
type Options struct {
	Token    string        // an application's key, or a seat, host or watch token
	Language string        // the language for text, such as "ru"
	TLS      *tls.Config   // nil means no TLS
	Timeout  time.Duration // for one attempt: 10 seconds if zero
	Patience time.Duration // for the retries after a failure: a minute if zero, none if negative
}

// Client has every call of the service, with one credential or none. Goroutines may share it.
type Client struct {
	pb.GameServiceClient
	conn connection
}

// Dial makes a client for the gRPC port at HOST:PORT. It connects when first used. Several
// nodes' addresses, with commas between, are tried in turn.
func Dial(address string, options Options) (*Client, error) {
	options.Timeout = cmp.Or(options.Timeout, 10*time.Second)
	options.Patience = cmp.Or(options.Patience, time.Minute)
	security := insecure.NewCredentials()
	if options.TLS != nil {
		security = credentials.NewTLS(options.TLS)
	}
	nodes, err := dialNodes(address,
		grpc.WithTransportCredentials(security),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: firstPause, Multiplier: 2, Jitter: 0.2, MaxDelay: longestPause},
			MinConnectTimeout: options.Timeout,
		}),
		// Pings end a connection that has gone silent, and its streams then resume on another.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 10 * time.Second, Timeout: options.Timeout}),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(64<<20))) // a long history is one message
	if err != nil {
		return nil, err
	}
	return connection{nodes, options, &seenStates{offered: map[string]offer{}}}.client(), nil
}

// As gives this client with another token or key, on the same connection.
func (c *Client) As(token string) *Client {
	conn := c.conn
	conn.Token = token
	return conn.client()
}

// WithLanguage gives this client in another language, on the same connection.
func (c *Client) WithLanguage(language string) *Client {
	conn := c.conn
	conn.Language = language
	return conn.client()
}

// Close hangs up this client and all those made from it.
func (c *Client) Close() error {
	return c.conn.nodes.close()
}

// connection lies under the generated client, and adds headers and retries to its calls.
type connection struct {
	nodes *nodes
	Options
	seen *seenStates
}

func (c connection) client() *Client {
	return &Client{pb.NewGameServiceClient(c), c}
}

func (c connection) Invoke(ctx context.Context, method string, request, answer any, options ...grpc.CallOption) error {
	request, err := repeatable(c, request.(proto.Message))
	if err != nil {
		return err
	}
	if ctx, err = c.withHeaders(ctx); err != nil {
		return err
	}
	return c.repeat(ctx, doneIf[method], func() error {
		ctx, cancel := context.WithTimeout(ctx, c.Timeout)
		defer cancel()
		err := c.nodes.inUse().Invoke(ctx, method, request, answer, options...)
		if err == nil {
			c.seen.rememberAnswer(c.Token, request, answer)
		}
		return err
	})
}

func (c connection) NewStream(ctx context.Context, kind *grpc.StreamDesc, method string, options ...grpc.CallOption) (grpc.ClientStream, error) {
	ctx, err := c.withHeaders(ctx)
	if err != nil {
		return nil, err
	}
	return c.nodes.inUse().NewStream(ctx, kind, method, options...)
}

func (c connection) withHeaders(ctx context.Context) (context.Context, error) {
	token, language := strings.TrimSpace(c.Token), strings.TrimSpace(c.Language)
	if !isHeader(token) {
		return nil, refusal(codes.Unauthenticated, ErrInvalidToken, "The token or key has characters that none has. Copy it again.")
	}
	if !isHeader(language) {
		return nil, refusal(codes.InvalidArgument, ErrInvalidRequest, `A language is a code such as "ru".`)
	}
	if token != "" {
		ctx = metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token)
	}
	if language != "" {
		ctx = metadata.AppendToOutgoingContext(ctx, "accept-language", language)
	}
	return ctx, nil
}

func isHeader(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}
