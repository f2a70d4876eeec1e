package kernel

import (
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/lakebook/lakebook/kernel/wire"
	"github.com/lakebook/lakebook/magics"
	"github.com/lakebook/lakebook/magics/assist"
)

func (k *Kernel) control(request wire.Message) (any, error) {
	switch request.Header.Type {
	case "interrupt_request":
		k.Interrupt()
		return wire.Object{"status": wire.StatusOK}, nil
	case "kernel_info_request":
		return k.info(), nil
	}
	return nil, fmt.Errorf("%s is not supported on the %s channel", request.Header.Type, request.Channel)
}

func (k *Kernel) shell(ctx context.Context, request queued) (any, error) {
	switch request.Header.Type {
	case "execute_request":
		if request.aborted {
			return wire.ExecuteReply{Status: wire.StatusAborted, ExecutionCount: k.count}, nil
		}
		return k.execute(ctx, request.Message)
	case "complete_request":
		return withCode(request.Message, k.complete)
	case "inspect_request":
		return withCode(request.Message, k.inspect)
	case "is_complete_request":
		return withCode(request.Message, isComplete)
	case "history_request":
		var query historyQuery
		err := request.Decode(&query)
		return wire.Object{"status": wire.StatusOK, "history": k.history.find(query)}, err
	case "comm_info_request":
		return wire.Object{"status": wire.StatusOK, "comms": wire.Object{}}, nil
	}
	return k.control(request.Message)
}

func (k *Kernel) info() wire.Object {
	return wire.Object{
		"status": wire.StatusOK, "protocol_version": wire.Version,
		"implementation": "lakebook", "implementation_version": k.version,
		"banner":     "Lakebook " + k.version + ": Oracle-style SQL over files in object storage. %help lists the magics.",
		"help_links": []any{}, "supported_features": []any{}, "debugger": false,
		"language_info": wire.Object{
			"name": "sql", "version": "", "mimetype": "text/x-plsql", "file_extension": ".sql",
			"codemirror_mode": "plsql", "pygments_lexer": "sql",
		},
	}
}

// refuseComm closes a comm as soon as a client opens it, since the kernel has no targets.
func (k *Kernel) refuseComm(request wire.Message) {
	var comm struct {
		ID string `json:"comm_id"`
	}
	if request.Header.Type == "comm_open" && request.Decode(&comm) == nil {
		k.publish(request, "comm_close", wire.Object{"comm_id": comm.ID, "data": wire.Object{}})
	}
}

// withCode decodes a request about a cell. The protocol counts code points, and we count bytes.
func withCode(request wire.Message, handle func(code string, cursor int) wire.Object) (any, error) {
	var content struct {
		Code   string `json:"code"`
		Cursor int    `json:"cursor_pos"`
	}
	if err := request.Decode(&content); err != nil {
		return nil, err
	}
	cursor := 0
	for ; content.Cursor > 0 && cursor < len(content.Code); content.Cursor-- {
		_, size := utf8.DecodeRuneInString(content.Code[cursor:])
		cursor += size
	}
	return handle(content.Code, cursor), nil
}

func codePoints(code string, offset int) int { return utf8.RuneCountInString(code[:offset]) }

func (k *Kernel) complete(code string, cursor int) wire.Object {
	at, matches := assist.Complete(k.runner, code, cursor)
	start, end := codePoints(code, at), codePoints(code, cursor)
	texts, details := []string{}, []wire.Object{}
	for _, match := range matches {
		texts = append(texts, match.Text)
		details = append(details, wire.Object{"start": start, "end": end, "text": match.Text, "type": match.Kind, "signature": match.Detail})
	}
	return wire.Object{
		"status": wire.StatusOK, "matches": texts, "cursor_start": start, "cursor_end": end,
		"metadata": wire.Object{"_jupyter_types_experimental": details},
	}
}

func (k *Kernel) inspect(code string, cursor int) wire.Object {
	data := wire.Object{}
	if text := assist.Inspect(k.runner, code, cursor); text != "" {
		data["text/plain"] = text
	}
	return wire.Object{"status": wire.StatusOK, "found": len(data) > 0, "data": data, "metadata": wire.Object{}}
}

// isComplete tells a console whether Enter should run the code or add a line.
func isComplete(code string, _ int) wire.Object {
	if magics.Unfinished(code) {
		return wire.Object{"status": "incomplete", "indent": ""}
	}
	return wire.Object{"status": "complete"}
}
