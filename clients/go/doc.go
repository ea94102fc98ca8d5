// Package kozyr holds only tests. The library is kozyr/client, over the messages in
// kozyr/gen/kozyr/v1, and kozyr/kozyrtest starts a server for tests.
package kozyr

//go:generate buf generate
