//go:build integration && trino

package integration

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/lakebook/lakebook/engine"
)

// door is the coordinator's second port, which has TLS and wants a password or a token.
type door struct {
	url, password, token string
	certificate          []byte
}

// newDoor returns a door, with the coordinator's files and properties for it.
func (u *user) newDoor() (d door, files map[string]string, properties string) {
	u.Helper()
	address := u.freeAddress()
	d = door{url: "https://" + address, password: rand.Text() + ":/@%"}

	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	u.must(err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour)}
	template.Subject.CommonName = "coordinator"
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	u.must(err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	u.must(err)
	d.certificate = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})

	const iterations = 1000
	salt := []byte(rand.Text())
	hash, err := pbkdf2.Key(sha1.New, d.password, salt, iterations, 64)
	u.must(err)

	signingKey, encode := []byte(rand.Text()+rand.Text()), base64.RawURLEncoding.EncodeToString
	claims := encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(`{"sub":"analyst"}`))
	signer := hmac.New(sha256.New, signingKey)
	signer.Write([]byte(claims))
	d.token = claims + "." + encode(signer.Sum(nil))

	return d, map[string]string{
			"server.pem":                        string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})) + string(d.certificate),
			"passwords":                         fmt.Sprintf("analyst:%d:%x:%x\n", iterations, salt, hash),
			"token.key":                         base64.StdEncoding.EncodeToString(signingKey),
			"password-authenticator.properties": "password-authenticator.name=file\nfile.password-file=etc/passwords\n",
		}, `http-server.https.enabled=true
http-server.https.port=` + portOf(address) + `
http-server.https.keystore.path=etc/server.pem
http-server.authentication.type=PASSWORD,JWT
http-server.authentication.jwt.key-file=etc/token.key
http-server.authentication.allow-insecure-over-http=true
`
}

func testLogin(a *analyst) {
	a.external("t", "awkward/*.parquet", parquet)
	logIn := func(to engine.Accelerator, secret string, isToken bool) error {
		a.must(a.session.SetCredential("login", engine.Credential{AccessKey: "analyst", SecretKey: secret}))
		return a.session.StartAccelerator(a.Context(), to, engine.AcceleratorLogin{Credential: "login", IsToken: isToken})
	}
	secure := engine.Accelerator{URL: a.door.url, CA: a.door.certificate}
	for secret, isToken := range map[string]bool{a.door.password: false, a.door.token: true} {
		a.must(logIn(secure, secret, isToken))
		a.agree("SELECT g, SUM(price) FROM t GROUP BY g", sentWhole)
	}
	if queries := a.value(`SELECT count(*) FROM system.runtime.queries WHERE "user" = 'analyst' AND query LIKE 'WITH%'`); queries != "2" {
		a.Errorf("the analyst ran %s queries, want 2", queries)
	}
	inCatalog := func(name string) engine.Accelerator {
		return engine.Accelerator{URL: secure.URL, CA: secure.CA, Catalog: name}
	}
	for _, test := range []struct {
		err  error
		want string
	}{
		{logIn(secure, "not the password", false), "ORA-01017"},
		{logIn(secure, a.door.token+"x", true), "ORA-01017"},
		{a.session.StartAccelerator(a.Context(), secure, engine.AcceleratorLogin{}), "ORA-01017"},
		{logIn(engine.Accelerator{URL: secure.URL}, a.door.password, false), "unknown authority"},
		{logIn(secure, a.store.secretKey, false), "holds keys to the lake"},
		{logIn(inCatalog("absent"), a.door.password, false), "no Hive catalog named absent"},
		{logIn(inCatalog("iceberg"), a.door.password, false), "no Hive catalog named iceberg"},
	} {
		if got := fmt.Sprint(test.err); !strings.Contains(got, test.want) || strings.Contains(got, a.door.password) || strings.Contains(got, a.door.token) {
			a.Errorf("got %s, want %s and no secret", got, test.want)
		}
	}
}
