package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/dbms"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/optimize"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/trino"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Accelerator names a Trino cluster by its URL, one of its Hive Catalogs, and perhaps a CA to
// trust. Work is sent to it when pruning leaves Threshold bytes, by default 10 GiB.
type Accelerator = trino.Options

// AcceleratorLogin names the credential whose access key is the user, and whose secret key is
// the password or a token. The zero value logs in with no secret.
type AcceleratorLogin struct {
	Credential string
	IsToken    bool
}

// StartAccelerator connects the session to a cluster, in place of any other. If it fails, nothing changes.
func (s *Session) StartAccelerator(ctx context.Context, cluster Accelerator, as AcceleratorLogin) error {
	return s.read(ctx, func(st *statement) error {
		login, err := st.login(as)
		if err != nil {
			return err
		}
		connected, err := trino.Connect(st.ctx, cluster, login)
		if err == nil {
			s.StopAccelerator()
			s.accelerator = connected
		}
		return err
	})
}

func (st *statement) login(as AcceleratorLogin) (login trino.Login, err error) {
	const hint = "Make one for the cluster: %%credential NAME --access-key USER."
	if as.Credential == "" {
		return login, nil
	}
	name, err := dbms.ParseName(as.Credential)
	if err != nil {
		return login, err
	}
	keys, err := st.Catalog.Keys(name)
	switch {
	case err != nil:
		return login, err
	case keys.SecretKey == "" || keys.SessionToken != "":
		return login, sqlerr.New(sqlerr.NoSuchCredential, "credential %s is not a user with a password or a token", name).WithHint(hint)
	case st.isForS3(keys):
		return login, sqlerr.New(sqlerr.NoSuchCredential, "credential %s holds keys to the lake, which are never sent to the accelerator", name).WithHint(hint)
	case as.IsToken:
		return trino.Login{User: keys.AccessKey, Token: keys.SecretKey}, nil
	}
	return trino.Login{User: keys.AccessKey, Password: keys.SecretKey}, nil
}

// isForS3 reports whether keys have the form of AWS's, or a table signs its requests with their secret.
func (st *statement) isForS3(keys objstore.Credential) bool {
	tables, _ := st.Catalog.Tables() // One that cannot be decoded signs nothing.
	return len(keys.AccessKey) == 20 && strings.HasPrefix(keys.AccessKey, "AKIA") || slices.ContainsFunc(tables, func(t *catalog.Table) bool {
		if t.Files == nil {
			return false
		}
		used, err := st.Catalog.Credential(t.Files.Credential)
		return err == nil && used.Keys.SecretKey == keys.SecretKey
	})
}

// StopAccelerator drops the session's tables on the cluster, and runs all later statements here.
func (s *Session) StopAccelerator() {
	if s.accelerator != nil {
		s.accelerator.Close()
		s.accelerator = nil
	}
}

// Accelerator returns the cluster that the session uses, if it uses one.
func (s *Session) Accelerator() (cluster Accelerator, on bool) {
	if s.accelerator == nil {
		return cluster, false
	}
	return s.accelerator.Options(), true
}

// optimize makes a bound query ready to run.
func (st *statement) optimize(query *plan.Query) error {
	if err := optimize.Query(st.ctx, query, st.Settings); err != nil {
		return err
	}
	if st.session.accelerator == nil {
		return optimize.Accelerate(st.ctx, query, nil)
	}
	return optimize.Accelerate(st.ctx, query, st.session.accelerator)
}
