// Command delay makes a nearby HTTP server seem far away, by holding each request back.
//
// It relays bytes without parsing them, so that it takes little of the CPU that is being measured.
package main

import (
	"flag"
	"io"
	"log"
	"net"
	"time"
)

func main() {
	listen := flag.String("listen", "", "the `address` to listen on")
	target := flag.String("target", "", "the server's `address`")
	wait := flag.Duration("wait", 20*time.Millisecond, "how long to hold a request")
	flag.Parse()

	listener, err := net.Listen("tcp", *listen)
	if err != nil {
		log.Fatal(err)
	}
	for {
		client, err := listener.Accept()
		if err != nil {
			log.Fatal(err)
		}
		go relay(client, *target, *wait)
	}
}

// relay ends when either side hangs up. The other side then sees its connection close, and reports it.
func relay(client net.Conn, target string, wait time.Duration) {
	defer func() { _ = client.Close() }()
	server, err := net.Dial("tcp", target)
	if err != nil {
		log.Print(err)
		return
	}
	go func() {
		_, _ = io.Copy(server, lateReader{client, wait})
		_ = server.Close()
	}()
	_, _ = io.Copy(client, server)
}

// A lateReader waits after each read. A request without a body arrives in one.
type lateReader struct {
	source io.Reader
	wait   time.Duration
}

func (r lateReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	time.Sleep(r.wait)
	return n, err
}
