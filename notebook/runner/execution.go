package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/lakebook/lakebook/kernel/wire"
	"github.com/lakebook/lakebook/notebook/ipynb"
	"github.com/lakebook/lakebook/notebook/kernels"
)

// displays holds the outputs that a later message may update, by display ID.
type displays map[string][]ipynb.Output

// An execution gathers one cell's messages into outputs.
type execution struct {
	id       string
	shown    displays
	outputs  []ipynb.Output
	clearing bool // The outputs go when the next one comes.
	reply    *wire.ExecuteReply
	idle     bool
}

// The reply may overtake output, which is complete only at idle.
func (e *execution) done() bool { return e.reply != nil && e.idle }

func (e *execution) await(ctx context.Context, kernel *kernels.Process) error {
	for !e.done() {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case m, alive := <-kernel.Messages():
			if !alive {
				return errors.New("the kernel died")
			}
			if m.Parent.ID != e.id {
				continue
			}
			if err := e.accept(m); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *execution) accept(m wire.Message) error {
	if m.Header.Type == "execute_reply" {
		return m.Decode(&e.reply)
	}
	content, err := ipynb.ParseObject(m.Content)
	if err != nil {
		return fmt.Errorf("the kernel sent a malformed %s: %w", m.Header.Type, err)
	}
	displayID := ipynb.Text(ipynb.Child(content, "transient"), "display_id")
	switch kind := m.Header.Type; kind {
	case "status":
		e.idle = content["execution_state"] == "idle"
	case "clear_output":
		if e.clearing = content["wait"] == true; !e.clearing {
			e.outputs = nil
		}
	case "update_display_data":
		for _, output := range e.shown[displayID] {
			output["data"], output["metadata"] = content["data"], content["metadata"]
		}
	case "stream":
		e.add(newOutput(kind, content, "name", "text"))
	case "error":
		e.add(newOutput(kind, content, "ename", "evalue", "traceback"))
	case "display_data", "execute_result":
		output := newOutput(kind, content, "data", "metadata")
		if kind == "execute_result" {
			output["execution_count"] = content["execution_count"]
		}
		if displayID != "" {
			e.shown[displayID] = append(e.shown[displayID], output)
		}
		e.add(output)
	}
	return nil
}

func newOutput(kind string, content ipynb.Object, keys ...string) ipynb.Output {
	output := ipynb.Output{"output_type": kind}
	for _, key := range keys {
		output[key] = content[key]
	}
	return output
}

func (e *execution) add(output ipynb.Output) {
	if e.clearing {
		e.outputs, e.clearing = nil, false
	}
	// How a stream was cut into messages is chance, and must not show as a difference.
	if n := len(e.outputs); n > 0 && output.Type() == "stream" {
		if last := e.outputs[n-1]; last.Type() == "stream" && ipynb.Text(last, "name") == ipynb.Text(output, "name") {
			last["text"] = ipynb.Text(last, "text") + ipynb.Text(output, "text")
			return
		}
	}
	e.outputs = append(e.outputs, output)
}

// fail records in the cell a failure that the kernel did not report itself.
func (e *execution) fail(err error) {
	e.add(ipynb.Output{"output_type": "error", "ename": "RunStopped", "evalue": err.Error(), "traceback": []any{}})
}

func (e *execution) count() int {
	if e.reply == nil {
		return 0
	}
	return e.reply.ExecutionCount
}

func (e *execution) failure() error {
	switch failure := e.reply.Failure; {
	case e.reply.Status == wire.StatusOK:
		return nil
	case failure == nil:
		return fmt.Errorf("the kernel answered %q", e.reply.Status)
	case strings.HasPrefix(failure.Value, failure.Name):
		return errors.New(failure.Value)
	default:
		return fmt.Errorf("%s: %s", failure.Name, failure.Value)
	}
}
