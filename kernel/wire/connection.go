package wire

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
)

const signatureScheme = "hmac-sha256"

// Connection says where a kernel listens and how messages are signed. It is the content of
// a connection file.
type Connection struct {
	Transport       string `json:"transport"` // "tcp", or "ipc" for Unix sockets named IP-port.
	IP              string `json:"ip"`
	ShellPort       int    `json:"shell_port"`
	ControlPort     int    `json:"control_port"`
	StdinPort       int    `json:"stdin_port"`
	IOPubPort       int    `json:"iopub_port"`
	HeartbeatPort   int    `json:"hb_port"`
	SignatureScheme string `json:"signature_scheme"`
	Key             string `json:"key"`
}

// NewIPCConnection returns a connection with a fresh key on Unix sockets in dir. IOPub has
// no access control of its own, so a private dir is what keeps other users from reading it.
func NewIPCConnection(dir string) Connection {
	c := Connection{Transport: "ipc", IP: filepath.Join(dir, "k"), SignatureScheme: signatureScheme, Key: rand.Text()}
	for i, port := range c.ports() {
		*port = i + 1
	}
	return c
}

// NewTCPConnection returns a connection with a fresh key on loopback ports that are free now.
func NewTCPConnection() (Connection, error) {
	c := Connection{Transport: "tcp", IP: "127.0.0.1", SignatureScheme: signatureScheme, Key: rand.Text()}
	for _, port := range c.ports() {
		listener, err := net.Listen(c.address(0))
		if err != nil {
			return Connection{}, fmt.Errorf("find a free port: %w", err)
		}
		defer func() { _ = listener.Close() }() // Held until the end, so that the ports differ.
		*port = listener.Addr().(*net.TCPAddr).Port
	}
	return c, nil
}

// ReadConnection reads and checks a connection file.
func ReadConnection(path string) (Connection, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Connection{}, fmt.Errorf("read the connection file: %w", err)
	}
	c := Connection{Transport: "tcp", IP: "127.0.0.1", SignatureScheme: signatureScheme}
	if err = json.Unmarshal(text, &c); err == nil {
		err = c.check()
	}
	if err != nil {
		return Connection{}, fmt.Errorf("connection file %s: %w", path, err)
	}
	return c, nil
}

// Write saves c as a new connection file that only its owner can read.
func (c Connection) Write(path string) error {
	text, err := json.MarshalIndent(c, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

func (c Connection) check() error {
	if c.Transport != "tcp" && c.Transport != "ipc" {
		return fmt.Errorf("transport %q is not tcp or ipc", c.Transport)
	}
	if c.Key != "" && c.SignatureScheme != signatureScheme {
		return fmt.Errorf("signature scheme %q is not %s", c.SignatureScheme, signatureScheme)
	}
	for _, port := range c.ports() {
		if *port <= 0 {
			return fmt.Errorf("it must name five ports, and has %d for one", *port)
		}
	}
	return nil
}

func (c *Connection) ports() []*int {
	return []*int{&c.ShellPort, &c.ControlPort, &c.StdinPort, &c.IOPubPort, &c.HeartbeatPort}
}

// address returns the arguments of net.Listen and net.Dial for one of c's ports.
func (c Connection) address(port int) (network, address string) {
	if c.Transport == "ipc" {
		return "unix", c.IP + "-" + strconv.Itoa(port)
	}
	host := c.IP
	if host == "*" { // ZeroMQ's name for every interface.
		host = ""
	}
	return "tcp", net.JoinHostPort(host, strconv.Itoa(port))
}

func (c Connection) messagePorts() map[Channel]int {
	return map[Channel]int{Shell: c.ShellPort, Control: c.ControlPort, Stdin: c.StdinPort, IOPub: c.IOPubPort}
}
