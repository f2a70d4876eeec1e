// Package trino runs parts of a plan on a Trino cluster: the Data Lake Accelerator.
//
// Lakebook lists and prunes. Trino is given the files that are left, by name, as an external
// Hive table in a schema that belongs to one Accelerator. Dropping such a table touches no data.
// An Iceberg table is sent as its snapshot's data files, and is never registered.
//
// A subplan is sent only if each expression in it is known to give Lakebook's value for every row;
// otherwise a source.Obstacle says why not. Before a statement runs, the cluster must show that it
// sees each file and reads times as we do, and after it, the files must be unchanged. No S3
// credential reaches this package.
package trino

import (
	"cmp"
	"context"
	"crypto/x509"
	"net/url"
	"strings"
	"sync"
	"time"

	driver "github.com/trinodb/trino-go-client/trino"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Options says which cluster to use, and when.
type Options struct {
	URL       string // Of the coordinator. It may name a user, but not a password.
	Catalog   string // One of the Hive connector; "" for hive.
	CA        []byte // PEM certificates to trust in place of the system's.
	Threshold int64  // Work is sent if this many bytes are left after pruning; 0 for 10 GiB.
}

// Login is a user's name with a password or a token. The zero Login has no secret.
type Login struct{ User, Password, Token string }

// Accelerator is a cluster that has accepted a login. It is safe for concurrent use.
type Accelerator struct {
	options Options
	config  driver.Config
	roots   *x509.CertPool

	mu        sync.Mutex
	workspace *workspace // Nil until a statement needs one.
	schemas   []string   // All that it has made.
}

// Connect checks the login and the catalog, and drops the schemas that crashed sessions have left.
func Connect(ctx context.Context, options Options, login Login) (*Accelerator, error) {
	a, err := configure(options, login)
	if err != nil {
		return nil, err
	}
	if err := a.checkCatalog(ctx); err != nil {
		return nil, err
	}
	return a, a.sweep(ctx)
}

func configure(options Options, login Login) (*Accelerator, error) {
	const defaultThreshold, attempts = 10 << 30, 5
	server, err := url.Parse(options.URL)
	if err != nil || server.Host == "" || server.Scheme != "http" && server.Scheme != "https" || strings.Trim(server.Path, "/")+server.RawQuery != "" {
		return nil, sqlerr.New(badSetting, "the accelerator's URL must be of the form https://host:port")
	}
	if _, has := server.User.Password(); has {
		return nil, sqlerr.New(badSetting, "the accelerator's URL may not hold a password").WithHint("Keep it in a credential, and name that with --credential.")
	}
	if server.Scheme == "http" && login.Password+login.Token != "" {
		return nil, sqlerr.New(badSetting, "a password or a token is not sent without TLS").WithHint("Use an https:// URL.")
	}
	options.URL, options.Catalog = server.Scheme+"://"+server.Host, strings.ToLower(cmp.Or(options.Catalog, "hive"))
	options.Threshold = cmp.Or(options.Threshold, defaultThreshold)
	server.User = url.UserPassword(cmp.Or(login.User, server.User.Username(), "lakebook"), login.Password)
	a := &Accelerator{options: options, config: driver.Config{
		ServerURI: server.String(), AccessToken: login.Token, Source: "lakebook", TimeZone: "UTC",
		RequestRetryTimeout: new(retryTimeout), RequestRetryMaxAttempts: new(attempts),
	}}
	if len(options.CA) > 0 {
		if a.roots = x509.NewCertPool(); !a.roots.AppendCertsFromPEM(options.CA) {
			return nil, sqlerr.New(badSetting, "the accelerator's CA holds no PEM certificate")
		}
	}
	return a, nil
}

// checkCatalog insists on the Hive connector: in others, dropping a table can delete its files.
func (a *Accelerator) checkCatalog(ctx context.Context) error {
	var suitable []string
	found := false
	err := a.run(ctx, request{sql: "SELECT catalog_name FROM system.metadata.catalogs WHERE connector_name = 'hive' ORDER BY 1"}, func(row []any) error {
		suitable, found = append(suitable, firstText(row)), found || firstText(row) == a.options.Catalog
		return nil
	})
	if err != nil || found {
		return err
	}
	return sqlerr.New(badSetting, "the accelerator at %s has no Hive catalog named %s", a.options.URL, a.options.Catalog).
		WithHint("Name one with --catalog. It has %s.", cmp.Or(strings.Join(suitable, ", "), "none"))
}

func firstText(row []any) (s string) {
	if len(row) > 0 {
		s, _ = row[0].(string)
	}
	return s
}

// Options returns the options, with their defaults filled in.
func (a *Accelerator) Options() Options { return a.options }

// Threshold returns the bytes from which work is sent.
func (a *Accelerator) Threshold() int64 { return a.options.Threshold }

// Close drops its schemas. One that it cannot drop is left to a later Connect.
func (a *Accelerator) Close() {
	const patience = 20 * time.Second
	ctx, stop := context.WithTimeout(context.Background(), patience)
	defer stop()
	a.mu.Lock()
	defer a.mu.Unlock()
	a.drop(ctx, a.schemas)
	a.workspace, a.schemas = nil, nil
}
