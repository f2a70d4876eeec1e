package wire

import (
	"bytes"
	"encoding/json"
)

// marshal is json.Marshal without the escaping of angle brackets, which would make a
// result's HTML a third larger.
func marshal(content any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(content)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// Object is a JSON object that is written as {} when nil: clients reject a null.
type Object map[string]any

// MarshalJSON implements [json.Marshaler].
func (o Object) MarshalJSON() ([]byte, error) {
	if o == nil {
		return []byte("{}"), nil
	}
	return marshal(map[string]any(o))
}

// The values of a reply's status.
const (
	StatusOK      = "ok"
	StatusError   = "error"
	StatusAborted = "aborted"
)

// ExecuteRequest is the content of execute_request.
type ExecuteRequest struct {
	Code            string            `json:"code"`
	Silent          bool              `json:"silent"`
	StoreHistory    bool              `json:"store_history"`
	UserExpressions map[string]string `json:"user_expressions,omitempty"`
	AllowStdin      bool              `json:"allow_stdin"`
	StopOnError     bool              `json:"stop_on_error"`
}

// NewExecuteRequest returns a request for code with the protocol's defaults.
func NewExecuteRequest(code string) ExecuteRequest {
	return ExecuteRequest{Code: code, StoreHistory: true, StopOnError: true}
}

// ExecuteReply is the content of execute_reply. Failure is set when the status is "error".
type ExecuteReply struct {
	Status          string `json:"status"`
	ExecutionCount  int    `json:"execution_count"`
	UserExpressions Object `json:"user_expressions"`
	Payload         []any  `json:"payload,omitzero"`
	*Failure
}

// Failure is the content of an error message, and part of a reply that failed.
type Failure struct {
	Name      string   `json:"ename"`
	Value     string   `json:"evalue"`
	Traceback []string `json:"traceback"`
}

// Display is the content of display_data, update_display_data and execute_result.
type Display struct {
	Data           Object `json:"data"`
	Metadata       Object `json:"metadata"`
	Transient      Object `json:"transient,omitempty"`
	ExecutionCount int    `json:"execution_count,omitempty"`
}

// Stream is the content of stream.
type Stream struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Status is the content of status.
type Status struct {
	ExecutionState string `json:"execution_state"`
}

// InputRequest is the content of input_request.
type InputRequest struct {
	Prompt   string `json:"prompt"`
	Password bool   `json:"password"`
}

// InputReply is the content of input_reply.
type InputReply struct {
	Value string `json:"value"`
}

// Shutdown is the content of shutdown_request and, with a status, of its reply.
type Shutdown struct {
	Status  string `json:"status,omitempty"`
	Restart bool   `json:"restart"`
}
