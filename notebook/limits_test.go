package notebook

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/lakebook/lakebook/notebook/contents"
)

func TestOversizedRequestIsRefusedBeforeItsBodyIsRead(t *testing.T) {
	f := start(t)
	host := must(url.Parse(f.server.URL())).Host
	conn := must(net.Dial("tcp", host))
	defer func() { _ = conn.Close() }()
	must(fmt.Fprintf(conn, "PUT /api/contents/a.txt HTTP/1.1\r\nHost: %s\r\nAuthorization: token %s\r\n"+
		"Expect: 100-continue\r\nContent-Length: %d\r\n\r\n", host, f.server.Token(), maxRequestBytes+1))
	f.expect("status", must(http.ReadResponse(bufio.NewReader(conn), nil)).StatusCode, http.StatusRequestEntityTooLarge)
}

func TestOversizedNotebookIsRefusedUnread(t *testing.T) {
	f := start(t)
	f.write("a.ipynb", "{")
	must(0, os.Truncate(filepath.Join(f.dir, "a.ipynb"), contents.MaxFileSize+1))
	f.contains(f.call(400, "GET /api/contents/a.ipynb", "").text, "limit of 256 MB")
}

func TestOversizedMessageIsRefusedByItsHeader(t *testing.T) {
	f := start(t)
	kernel := f.newKernel()
	good, bad := f.attach(kernel, "a"), f.attach(kernel, "b")
	const gigabyteFrame = "\x81\xff\x00\x00\x00\x00\x40\x00\x00\x00mask"
	must(bad.socket.NetConn().Write([]byte(gigabyteFrame)))
	var err error
	for err == nil {
		_, _, err = bad.socket.ReadMessage()
	}
	if !websocket.IsCloseError(err, websocket.CloseMessageTooBig) {
		t.Errorf("the sender got %v", err)
	}
	f.contains(good.run("print fine"), "fine")
}
