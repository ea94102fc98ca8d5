package main

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	pb "kozyr/gen/kozyr/v1"
)

var kozyr pb.GameServiceClient

func TestMain(m *testing.M) {
	if err := withServer(m.Run); err != nil {
		log.Fatal(err)
	}
}

// withServer starts `kozyr serve --testing` on free ports and a database of its own.
func withServer(run func() int) error {
	folder, err := os.MkdirTemp("", "kozyr-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)

	server := exec.Command(cmp.Or(os.Getenv("KOZYR"), "kozyr"), "serve", "--testing",
		"--port", "0", "--http-port", "0", "--db", filepath.Join(folder, "kozyr.db"))
	var serverLog bytes.Buffer
	server.Stderr = &serverLog
	stdout, err := server.StdoutPipe()
	if err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return err
	}
	stop := func() {
		server.Process.Kill()
		server.Wait()
	}
	defer stop()

	var address string
	if _, err := fmt.Fscanf(bufio.NewReader(stdout), "kozyr listening grpc=%s", &address); err != nil {
		stop()
		return fmt.Errorf("kozyr serve did not start: %w\n%s", err, &serverLog)
	}
	conn, err := Dial(address)
	if err != nil {
		return err
	}
	defer conn.Close()
	kozyr = pb.NewGameServiceClient(conn)
	run()
	return nil
}
