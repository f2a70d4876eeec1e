package notebook

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestOpenAndSaveChangesNothing(t *testing.T) {
	f := start(t)
	original := string(must(os.ReadFile("ipynb/testdata/written-by-nbformat.ipynb")))
	f.write("a b#.ipynb", original)
	f.call(201, "PUT /api/contents/copy.ipynb", f.call(200, "GET /api/contents/a%20b%23.ipynb?1234", "").text)
	f.expect("the copy", f.read("copy.ipynb"), original)
}

func TestDamagedNotebooksAreLeftAlone(t *testing.T) {
	f := start(t)
	f.write("bad.ipynb", "{\n oops")
	f.contains(f.call(400, "GET /api/contents/bad.ipynb", "").text, "bad.ipynb is not a readable notebook: line 2")
	f.call(400, "PUT /api/contents/bad.ipynb", `{"type":"notebook","content":{"nbformat":4}}`)
	f.call(400, "PUT /api/contents/bad.ipynb", `{"type":"file","format":"text","content":null}`)
	f.call(400, "PUT /api/contents/bad.ipynb", `{"type":"file","format":"text","content":"part","chunk":1}`)
	f.call(400, "PUT /api/contents/bad.ipynb", `{`)
	f.expect("the file", f.read("bad.ipynb"), "{\n oops")
}

func TestSaveNoticesAChangeOnDisk(t *testing.T) {
	f := start(t)
	seen := "If-Match: " + f.call(201, "PUT /api/contents/a.txt", textFile("one")).field("hash")
	seen = "If-Match: " + f.call(200, "PUT /api/contents/a.txt", textFile("two"), seen).field("hash")
	f.write("a.txt", "theirs")
	f.call(412, "PUT /api/contents/a.txt", textFile("mine"), seen)
	f.call(409, "PUT /api/contents/a.txt", textFile("mine"), "If-None-Match: *")
	f.expect("the file", f.read("a.txt"), "theirs")
	f.call(200, "PUT /api/contents/a.txt", textFile("theirs"), seen)
}

func TestCreateCopyRenameDelete(t *testing.T) {
	f := start(t)
	f.expect("a folder", f.call(201, "POST /api/contents", `{"type":"directory"}`).field("path"), "Untitled Folder")
	f.call(200, "PATCH /api/contents/Untitled%20Folder", `{"path":"d"}`)
	for _, want := range []string{"d/Untitled.ipynb", "d/Untitled1.ipynb"} {
		f.expect("a notebook", f.call(201, "POST /api/contents/d", `{"type":"notebook"}`).field("path"), want)
	}
	f.expect("a copy", f.call(201, "POST /api/contents/d", `{"copy_from":"d/Untitled.ipynb"}`).field("name"), "Untitled-Copy1.ipynb")
	f.call(409, "PATCH /api/contents/d/Untitled.ipynb", `{"path":"d/Untitled1.ipynb"}`)
	f.call(400, "DELETE /api/contents/d", "")
	f.call(400, "DELETE /api/contents/", "")
	f.call(201, "POST /api/contents/d/Untitled.ipynb/checkpoints", "")
	for _, name := range []string{"d/Untitled.ipynb", "d/Untitled1.ipynb", "d/Untitled-Copy1.ipynb", "d"} {
		f.call(204, "DELETE /api/contents/"+name, "")
	}
	f.contains(f.call(200, "GET /api/contents/", "").text, `"content":[]`)
}

func TestCheckpointsFollowTheirFile(t *testing.T) {
	f := start(t)
	f.write("checkpoints/checkpoints/a.txt", "kept")
	f.expect("a folder of that name", f.call(200, "GET /api/contents/checkpoints/checkpoints", "").field("type"), "directory")
	f.call(201, "POST /api/contents/checkpoints/checkpoints/a.txt/checkpoints", "")
	f.call(200, "PATCH /api/contents/checkpoints/checkpoints/a.txt", `{"path":"b.txt"}`)
	f.write("b.txt", "spoilt")
	f.call(204, "POST /api/contents/b.txt/checkpoints/checkpoint", "")
	f.expect("the file", f.read("b.txt"), "kept")
	f.call(204, "DELETE /api/contents/b.txt/checkpoints/checkpoint", "")
	f.expect("the list", f.call(200, "GET /api/contents/b.txt/checkpoints", "").text, "[]")
	f.call(404, "POST /api/contents/b.txt/checkpoints/checkpoint", "")
}

func TestFilesAreSandboxedAndKeepTheirBytes(t *testing.T) {
	f := start(t)
	f.call(201, "PUT /api/contents/a.html", `{"type":"file","format":"base64","content":"/wA="}`)
	f.expect("the content", f.call(200, "GET /api/contents/a.html", "").field("content"), "/wA=")
	answer := f.call(200, "GET /files/a.html", "")
	f.expect("the bytes", answer.text, "\xff\x00")
	f.contains(answer.Header.Get("Content-Security-Policy"), "sandbox;")
}

func TestNothingOutsideOrHiddenIsReachable(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("making links needs a privilege")
	}
	f := start(t)
	for _, name := range []string{"../root-sibling/secret", ".hidden/secret", "plain"} {
		f.write(name, "untouched")
	}
	for link, target := range map[string]string{"out": "../root-sibling", "leak": "../root-sibling/secret"} {
		f.expect("making a link", os.Symlink(target, filepath.Join(f.dir, link)), nil)
	}
	for _, name := range []string{"..%2Froot-sibling%2Fsecret", "..%5Croot-sibling%5Csecret", ".hidden/secret", "out/secret", "leak"} {
		plain := strings.NewReplacer("%2F", "/", "%5C", `\\`).Replace(name)
		f.call(404, "GET /api/contents/"+name, "")
		f.call(404, "GET /files/"+name, "")
		f.call(404, "DELETE /api/contents/"+name, "")
		f.call(404, "PUT /api/contents/"+name, textFile("spoilt"))
		f.call(404, "POST /api/contents", `{"copy_from":"`+plain+`"}`)
		f.call(404, "PATCH /api/contents/"+name, `{"path":"moved"}`)
	}
	f.call(404, "PATCH /api/contents/plain", `{"path":".hidden/new"}`)
	f.call(404, "POST /api/contents", `{"ext":"/../../x"}`)
	f.expect("the outside file", f.read("../root-sibling/secret"), "untouched")
	f.expect("files listed", len(f.call(200, "GET /api/contents", "").object()["content"].([]any)), 1)
}

func TestSaveKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("making links needs a privilege")
	}
	f := start(t)
	f.write("d/real", "old")
	target := filepath.Join(f.dir, "d/real")
	f.expect("chmod", os.Chmod(target, 0o600), nil)
	f.expect("making a link", os.Symlink("d/real", filepath.Join(f.dir, "link")), nil)
	f.call(200, "PUT /api/contents/link", textFile("new"))
	f.expect("the mode", must(os.Stat(target)).Mode(), os.FileMode(0o600))
	f.expect("chmod", os.Chmod(target, 0o400), nil)
	f.call(403, "PUT /api/contents/link", textFile("newer"))
	f.expect("the file", f.read("d/real"), "new")
	f.expect("files in its folder", len(must(os.ReadDir(filepath.Dir(target)))), 1)
}
