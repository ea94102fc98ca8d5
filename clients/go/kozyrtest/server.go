// Package kozyrtest starts a throwaway Kozyr server for tests.
package kozyrtest

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"kozyr/client"
)

// Server is a running server, and a client of it.
type Server struct {
	*client.Client
	Address string // the gRPC port, as HOST:PORT
	URL     string // the HTTP port
	Key     string // an application's key, for As
}

// Start runs a server that accepts rigs, on free ports and a temporary database, until the test
// ends. It takes any more flags of `kozyr serve`. The program is $KOZYR, or else kozyr on the PATH.
// If the test fails, the server's log is added to its output.
func Start(t testing.TB, flags ...string) *Server {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("cannot start a Kozyr server: %v", err)
		}
	}
	var log bytes.Buffer
	process := exec.Command(cmp.Or(os.Getenv("KOZYR"), "kozyr"), append([]string{"test-server"}, flags...)...)
	process.Stderr = &log
	stdin, err := process.StdinPipe()
	check(err)
	stdout, err := process.StdoutPipe()
	check(err)
	check(process.Start())
	t.Cleanup(func() {
		stdin.Close()
		process.Wait()
		if t.Failed() {
			t.Logf("the server's log:\n%s", &log)
		}
	})

	var server Server
	_, err = fmt.Fscanf(bufio.NewReader(stdout), "kozyr listening grpc=%s http=%s key=%s", &server.Address, &server.URL, &server.Key)
	check(err)
	server.URL = "http://" + server.URL
	server.Client, err = client.Dial(server.Address, client.Options{})
	check(err)
	t.Cleanup(func() { server.Close() })
	return &server
}
