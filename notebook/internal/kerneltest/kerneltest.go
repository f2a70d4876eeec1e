// Package kerneltest lets a test binary act as a small scripted kernel, so that the
// server and the runner are tested against real processes that misbehave on demand.
//
// A cell is lines of commands:
//
//	print TEXT     a stream              fail       an error
//	show FILE      the file, as a result die        exit at once
//	await FILE     wait for the file     sleep      wait for an interrupt
//	ask            print what is typed   pid        print the process ID
//	progress       a display that is updated, then cleared by the next output
package kerneltest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/lakebook/lakebook/kernel/wire"
	"github.com/lakebook/lakebook/notebook/kernels"
)

// Main is a TestMain. Started as a kernel, the binary is one.
func Main(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "kernel" {
		serve(os.Args[3])
		return
	}
	m.Run()
}

// Specs makes the test binary the default kernel.
func Specs() kernels.Specs { return kernels.Specs{Executable: must(os.Executable())} }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type kernel struct {
	*wire.Server
	interrupts chan struct{}
	count      int
}

func serve(connectionFile string) {
	k := &kernel{Server: must(wire.Listen(must(wire.ReadConnection(connectionFile)))), interrupts: make(chan struct{}, 1)}
	defer k.Close()
	go func() {
		for request := range k.Requests(wire.Shell) {
			k.publish(request, "status", wire.Status{ExecutionState: "busy"})
			if request.Header.Type == "execute_request" {
				_ = k.Reply(request, "execute_reply", k.execute(request))
			}
			k.publish(request, "status", wire.Status{ExecutionState: "idle"})
		}
	}()
	for request := range k.Requests(wire.Control) {
		if request.Header.Type == "shutdown_request" {
			return
		}
		k.interrupts <- struct{}{}
	}
}

func (k *kernel) publish(request wire.Message, msgType string, content any) {
	_ = k.Publish(request.Header, msgType, content)
}

func (k *kernel) execute(request wire.Message) wire.ExecuteReply {
	var cell wire.ExecuteRequest
	_ = request.Decode(&cell)
	k.count++
	for line := range strings.Lines(cell.Code) {
		command, argument, _ := strings.Cut(strings.TrimSpace(line), " ")
		if err := k.do(request, command, argument); err != nil {
			failure := &wire.Failure{Name: "Oops", Value: err.Error(), Traceback: []string{"\x1b[31m" + err.Error()}}
			k.publish(request, "error", failure)
			return wire.ExecuteReply{Status: wire.StatusError, ExecutionCount: k.count, Failure: failure}
		}
	}
	return wire.ExecuteReply{Status: wire.StatusOK, ExecutionCount: k.count}
}

func (k *kernel) do(request wire.Message, command, argument string) error {
	say := func(text any) { k.publish(request, "stream", wire.Stream{Name: "stdout", Text: fmt.Sprintln(text)}) }
	switch command {
	case "print":
		say(argument)
	case "pid":
		say(os.Getpid())
	case "ask":
		say(must(k.Ask(context.Background(), request, wire.InputRequest{Prompt: "?"})))
	case "show":
		// The file's first word stands for the version of the data, and the rest is the result.
		version, text, _ := strings.Cut(string(must(os.ReadFile(argument))), " ")
		marks := wire.Object{"lakebook": wire.Object{"lake": version, "volatile": version == "volatile"}}
		k.publish(request, "display_data", wire.Display{Data: wire.Object{"text/plain": text}, Metadata: marks})
	case "progress":
		for _, msgType := range []string{"display_data", "update_display_data"} {
			k.publish(request, msgType, wire.Display{Data: wire.Object{"text/plain": msgType}, Transient: wire.Object{"display_id": "bar"}})
		}
		k.publish(request, "clear_output", wire.Object{"wait": true})
	case "await":
		for _, err := os.Stat(argument); err != nil; _, err = os.Stat(argument) {
			time.Sleep(time.Millisecond)
		}
	case "sleep":
		<-k.interrupts
		return errors.New("interrupted")
	case "fail":
		return errors.New("it failed")
	case "die":
		os.Exit(3)
	}
	return nil
}
