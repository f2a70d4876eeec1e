package kernel

import (
	"context"
	"time"

	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/kernel/wire"
	"github.com/lakebook/lakebook/magics"
	"github.com/lakebook/lakebook/render"
)

// executeReply adds the place of an error, for an editor to mark.
type executeReply struct {
	wire.ExecuteReply
	Place *errorPlace `json:"lakebook,omitempty"`
}

// errorPlace is a range of code points in the cell.
type errorPlace struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

func (k *Kernel) execute(ctx context.Context, request wire.Message) (any, error) {
	started := time.Now()
	cell := wire.NewExecuteRequest("")
	if err := request.Decode(&cell); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	k.setCancel(cancel)
	defer k.setCancel(nil)

	if !cell.Silent {
		code := magics.Redact(cell.Code)
		if cell.StoreHistory {
			k.count++
			k.history.add(k.count, code)
		}
		k.publish(request, "execute_input", wire.Object{"code": code, "execution_count": k.count})
	}
	reply := executeReply{ExecuteReply: wire.ExecuteReply{Status: wire.StatusOK, ExecutionCount: k.count}}
	failure := k.runCell(ctx, request, cell)
	if failure == nil {
		reply.Payload, reply.UserExpressions = []any{}, k.evaluate(ctx, cell.UserExpressions)
		return reply, nil
	}
	reply.Status, reply.Failure = wire.StatusError, describeFailure(failure)
	if span := failure.Err.Span; span != (sqlerr.Span{}) {
		reply.Place = &errorPlace{codePoints(cell.Code, span.Start), codePoints(cell.Code, span.End)}
	}
	if !cell.Silent {
		k.publish(request, "error", reply.Failure)
		if cell.StopOnError {
			k.abortQueued(started)
		}
	}
	return reply, nil
}

func (k *Kernel) runCell(ctx context.Context, request wire.Message, cell wire.ExecuteRequest) *render.Failure {
	out := &output{count: k.count, publish: func(msgType string, content any) {
		if !cell.Silent {
			k.publish(request, msgType, content)
		}
	}}
	frontend := magics.Frontend{Progress: out.showProgress}
	if cell.AllowStdin {
		frontend.Ask = func(ctx context.Context, prompt string, secret bool) (string, error) {
			return k.server.Ask(ctx, request, wire.InputRequest{Prompt: prompt, Password: secret})
		}
	}
	for _, step := range magics.Split(cell.Code) {
		answer, failure := k.runner.Run(ctx, step, frontend)
		out.showAnswer(answer, step.Alone)
		if failure != nil {
			return failure
		}
	}
	return nil
}

func describeFailure(f *render.Failure) *wire.Failure {
	return &wire.Failure{Name: f.Err.Code.String(), Value: f.Err.Message, Traceback: f.Lines(true)}
}

// abortQueued marks as aborted the requests that were sent before a failed cell's reply.
// Run All sends its cells one after another, and a cell can fail sooner than the next one
// arrives, so the reply is held until the channel has been quiet for a moment.
func (k *Kernel) abortQueued(started time.Time) {
	const quiet, longest = 100 * time.Millisecond, 2 * time.Second
	for i := range k.backlog {
		k.backlog[i].aborted = true
	}
	requests := k.server.Requests(wire.Shell)
	for range len(requests) {
		k.backlog = append(k.backlog, queued{<-requests, true})
	}
	for wait, end := quiet-time.Since(started), time.Now().Add(longest); wait > 0; wait = min(quiet, time.Until(end)) {
		select {
		case request := <-requests:
			k.backlog = append(k.backlog, queued{request, true})
		case <-time.After(wait):
			return
		}
	}
}

// evaluate answers user_expressions: SQL expressions, or "tables" for the catalog as JSON.
func (k *Kernel) evaluate(ctx context.Context, expressions map[string]string) wire.Object {
	results := wire.Object{}
	for key, expression := range expressions {
		data, err := k.evaluateOne(ctx, expression)
		if err != nil {
			results[key] = struct {
				Status string `json:"status"`
				*wire.Failure
			}{wire.StatusError, describeFailure(&render.Failure{Err: sqlerr.From(err)})}
			continue
		}
		results[key] = wire.Object{"status": wire.StatusOK, "data": data, "metadata": wire.Object{}}
	}
	return results
}

func (k *Kernel) evaluateOne(ctx context.Context, expression string) (wire.Object, error) {
	if expression != "tables" {
		value, err := k.runner.Evaluate(ctx, expression)
		return wire.Object{"text/plain": value.String()}, err
	}
	tables, err := k.runner.Session().Tables()
	list := []wire.Object{}
	for _, table := range tables {
		list = append(list, wire.Object{"name": table.Name, "kind": table.Kind, "columns": describeColumns(table.Columns)})
	}
	return wire.Object{"application/json": wire.Object{"tables": list}}, err
}
