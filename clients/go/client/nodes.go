package client

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"google.golang.org/grpc"
)

// nodes has a connection for each of a server's addresses, and knows which one is in use.
type nodes struct {
	conns []*grpc.ClientConn
	turn  atomic.Uint64 // how many times a node has failed
}

func dialNodes(addresses string, options ...grpc.DialOption) (*nodes, error) {
	n := &nodes{}
	for address := range strings.SplitSeq(addresses, ",") {
		if address = strings.TrimSpace(address); address == "" {
			return nil, errors.Join(fmt.Errorf("give one HOST:PORT, or several with commas between, not %q", addresses), n.close())
		}
		conn, err := grpc.NewClient(address, options...)
		if err != nil {
			return nil, errors.Join(err, n.close())
		}
		n.conns = append(n.conns, conn)
	}
	return n, nil
}

func (n *nodes) inUse() *grpc.ClientConn {
	return n.conns[n.turn.Load()%uint64(len(n.conns))]
}

// moveOn ends a turn. Many calls fail together, so only the first that names it does.
func (n *nodes) moveOn(turn uint64) {
	n.turn.CompareAndSwap(turn, turn+1)
}

func (n *nodes) close() (err error) {
	for _, conn := range n.conns {
		err = errors.Join(err, conn.Close())
	}
	return err
}
