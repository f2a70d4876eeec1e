package format

import "bytes"

// InMemory returns data as an Input.
func InMemory(name string, data []byte) Input { return memoryInput{bytes.NewReader(data), name} }

type memoryInput struct {
	*bytes.Reader
	name string
}

func (m memoryInput) Name() string { return m.name }
