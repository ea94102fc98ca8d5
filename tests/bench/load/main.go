// Command load plays georgian-poker against a Kozyr server on loopback, and prints one JSON line.
//
// The loop is closed: a table makes its next move when all four seats have the last one's update.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	seats        = 4
	movesInAGame = 672
	movesInADeal = 40 // of nine cards
)

var (
	port     = flag.Int("port", 50051, "the server's gRPC port on 127.0.0.1")
	httpPort = flag.Int("http-port", 8080, "its HTTP port")
	pid      = flag.Int("pid", 0, "the server's process, for its CPU time and memory")
	mode     = flag.String("mode", "unary", "unary, stream, batched, websocket, patches, or web as the web table")
	tables   = flag.Int("tables", 50, "how many play at once")
	maxAge   = flag.Int("max-age", movesInAGame, "tables start with up to this many moves made")
	warmup   = flag.Duration("warmup", 3*time.Second, "before measuring")
	measure  = flag.Duration("measure", 4*time.Second, "how long to measure")
	nines    = flag.Bool("nines", false, "make every deal nine cards, and measure only the first")
	last     = flag.Bool("last", false, "with -nines, measure the last deal of 24 instead")
	key      = flag.String("key", "", "an application's key, to make the tables its own and read its feed")
)

// A tally collects the time from each move to its last update.
type tally struct {
	sync.Mutex
	waits []time.Duration
}

func (t *tally) add(wait time.Duration) {
	t.Lock()
	defer t.Unlock()
	t.waits = append(t.waits, wait)
}

func (t *tally) take() []time.Duration {
	t.Lock()
	defer t.Unlock()
	waits := t.waits
	t.waits = nil
	return waits
}

func main() {
	flag.Parse()
	time.AfterFunc(30*time.Minute, func() { log.Fatal("timed out") })

	lobby := dial()
	shared := overGRPC(lobby)
	players := make([]*table, *tables)
	each(players, func(i int) {
		age := (2*i + 1) * *maxAge / (2 * *tables)
		if *nines {
			age = 0
			if *last {
				age = 23 * movesInADeal
			}
		}
		players[i] = newTable(lobby, batched(shared))
		players[i].play(age, nil)
		players[i].unwatch()
	})
	newLink := linker(shared)
	for _, t := range players {
		t.changeLinks(newLink)
	}

	if *key != "" {
		go readFeed(dial())
	}

	var counted tally
	if *nines {
		report(&counted, func() {
			each(players, func(i int) { players[i].play(movesInADeal, &counted) })
		})
		return
	}
	for _, t := range players {
		go t.playForever(&counted)
	}
	time.Sleep(*warmup)
	report(&counted, func() { time.Sleep(*measure) })
}

// each runs work for every table, 200 at a time.
func each(tables []*table, work func(int)) {
	var group sync.WaitGroup
	room := make(chan struct{}, 200)
	for i := range tables {
		room <- struct{}{}
		group.Go(func() {
			work(i)
			<-room
		})
	}
	group.Wait()
}

func report(counted *tally, during func()) {
	counted.take()
	received.Store(0)
	began, server, own := time.Now(), serverCPU(), ownCPU()
	during()
	waits, took := counted.take(), time.Since(began).Seconds()
	server, own = serverCPU()-server, ownCPU()-own
	if len(waits) == 0 {
		log.Fatal("no move was made")
	}
	slices.Sort(waits)
	moves := float64(len(waits))
	must(0, json.NewEncoder(os.Stdout).Encode(map[string]float64{
		"moves_per_s":            moves / took,
		"p50_ms":                 waits[len(waits)/2].Seconds() * 1e3,
		"p99_ms":                 waits[len(waits)*99/100].Seconds() * 1e3,
		"server_cpu_us_per_move": server / moves * 1e6,
		"server_busy":            server / took,
		"driver_busy":            own / took,
		"server_peak_mib":        serverPeakMiB(),
		"bytes_per_update":       float64(received.Load()) / moves / seats,
	}))
}

func serverCPU() float64 {
	_, stat, _ := strings.Cut(procFile("stat"), ") ")
	fields := strings.Fields(stat)
	return (number(fields[11]) + number(fields[12])) / 100
}

func serverPeakMiB() float64 {
	_, peak, _ := strings.Cut(procFile("status"), "VmHWM:")
	return number(strings.Fields(peak)[0]) / 1024
}

func ownCPU() float64 {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

func procFile(name string) string {
	return string(must(os.ReadFile(fmt.Sprintf("/proc/%d/%s", *pid, name))))
}

func number(text string) float64 { return must(strconv.ParseFloat(text, 64)) }

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
