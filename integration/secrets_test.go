//go:build integration

package integration

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/lakebook/lakebook/magics"
	"github.com/lakebook/lakebook/notebook/ipynb"
)

func (u *user) presign(store minio, path string) (address, signature string) {
	request, err := http.NewRequest(http.MethodGet, store.url+path+"?X-Amz-Expires=3600", nil)
	u.must(err)
	keys := aws.Credentials{AccessKeyID: store.accessKey, SecretAccessKey: store.secretKey}
	address, _, err = v4.NewSigner().PresignHTTP(u.Context(), keys, request, "UNSIGNED-PAYLOAD", "s3", "us-east-1", time.Now())
	u.must(err)
	parsed, err := url.Parse(address)
	u.must(err)
	return address, parsed.Query().Get("X-Amz-Signature")
}

// outputsOfRun returns what a run prints and what it saves. The notebook stays outside the user's
// home, since its cells hold what was typed.
func (u *user) outputsOfRun(book *ipynb.Notebook) string {
	data, err := book.Encode()
	u.must(err)
	path := filepath.Join(u.TempDir(), "book.ipynb")
	u.must(os.WriteFile(path, data, 0o600))
	printed, err := u.command(lakebook, "run", path, "-o", path).CombinedOutput()
	u.must(err)
	data, err = os.ReadFile(path)
	u.must(err)
	var saved struct {
		Cells []struct{ Outputs json.RawMessage }
	}
	u.must(json.Unmarshal(data, &saved))
	for _, cell := range saved.Cells {
		printed = append(printed, cell.Outputs...)
	}
	return string(printed)
}

func TestKeysAndSignaturesReachNoOutputOrFile(t *testing.T) {
	u := newUser(t)
	store := u.startMinIO()
	u.change(store, http.MethodPut, "/lake", "")
	u.change(store, http.MethodPut, "/lake/t/x.csv", "n\n41\nbad\n")
	presigned, signature := u.presign(store, "/lake/t/x.csv")
	u.env = append(u.env, "SECRET="+store.secretKey, "XDG_CACHE_HOME="+filepath.Join(u.home, "cache"), "TMPDIR="+u.home)

	script := []string{"%credential c --access-key " + store.accessKey + " --secret-env SECRET", "SELECT * FROM user_credentials;"}
	for i, source := range []struct{ uri, credential string }{
		{store.url + "/lake/t/", "c"},
		{store.url + "/missing/t/", "c"},
		{presigned, ""},
		{strings.Replace(presigned, "x.csv", "y.csv", 1), ""},
		{strings.Replace(presigned, store.url, "http://"+u.freeAddress(), 1), ""},
	} {
		option := ""
		if source.credential != "" {
			option = "--credential " + source.credential
		}
		fill := strings.NewReplacer("{t}", fmt.Sprint("t", i), "{uri}", source.uri, "{c}", source.credential, "{option}", option)
		script = append(script, fill.Replace(`%ls {uri} {option}
%schema {uri} {option}
%create_external {t} {uri} {option}
SELECT t.*, file$name, file$path FROM {t} t;
SELECT SUM(TO_NUMBER(n)) FROM {t};
%explain --analyze SELECT * FROM {t};
%advise {t}
%cache pin {t}
%cache
CREATE TABLE loaded_{t} (n NUMBER);
EXEC DBMS_CLOUD.COPY_DATA('loaded_{t}', '{c}', '{uri}', format => '{"type":"csv","rejectlimit":9}');
%export {uri} {option} SELECT 1 n FROM dual;`))
	}
	script = append(script, "SELECT * FROM user_load_operations;", "SELECT * FROM user_external_tables;", "SELECT * FROM user_external_locations;")
	command := u.command(lakebook, "sql", "--keep-going", "--format", "csv")
	command.Stdin = strings.NewReader(strings.Join(script, "\n"))
	output, _ := command.CombinedOutput() // Many of the statements fail.
	for _, want := range []string{"41,t/x.csv", "ORA-20404", "ORA-20401", "ORA-12541"} {
		u.contains(string(output), want)
	}

	book := ipynb.New()
	for i, cell := range magics.Split(strings.Join(script, "\n")) {
		book.InsertCode(i, cell.Text, "raises-exception")
	}
	outputs := u.outputsOfRun(book)
	u.contains(outputs, "ORA-20401")
	output = append(output, outputs...)

	search := func(place string, text []byte) {
		for line := range bytes.Lines(text) {
			if bytes.Contains(line, []byte(store.secretKey)) || bytes.Contains(line, []byte(signature)) {
				t.Errorf("%s has a secret: %.500q", place, line)
			}
		}
	}
	search("the output", output)
	u.must(filepath.WalkDir(u.home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		search(path, append(content, path...))
		return err
	}))
}
