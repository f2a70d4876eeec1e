package dbms

import (
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	badCredentialAttribute sqlerr.Code = 20020
	credentialExists       sqlerr.Code = 20022
)

func credentialRoutines() []Routine {
	return []Routine{{
		Name:    "DBMS_CLOUD.CREATE_CREDENTIAL",
		Params:  "credential_name, username?, password?, session_token?, params?, user_ocid?, tenancy_ocid?, private_key?, fingerprint?",
		Summary: "Stores an S3 access key (username) and its secret (password) under a name. It does not try them.",
		Commits: true, Secret: true, Run: createCredential,
	}, {
		Name:    "DBMS_CLOUD.UPDATE_CREDENTIAL",
		Params:  "credential_name, attribute, value?",
		Summary: "Changes a credential's username, password or session_token.",
		Commits: true, Secret: true, Run: editCredential(setAttribute),
	}, {
		Name:    "DBMS_CLOUD.DROP_CREDENTIAL",
		Params:  "credential_name",
		Summary: "Removes a credential, and erases it from the database's files.",
		Commits: true, Run: dropCredential,
	}, {
		Name:    "DBMS_CLOUD.DISABLE_CREDENTIAL",
		Params:  "credential_name",
		Summary: "Stops a credential from being used.",
		Commits: true, Run: editCredential(setDisabled(true)),
	}, {
		Name:    "DBMS_CLOUD.ENABLE_CREDENTIAL",
		Params:  "credential_name",
		Summary: "Lets a disabled credential be used again.",
		Commits: true, Run: editCredential(setDisabled(false)),
	}}
}

func createCredential(c *Call) error {
	if err := c.Refuse("params", "user_ocid", "tenancy_ocid", "private_key", "fingerprint"); err != nil {
		return sqlerr.From(err).WithHint("Give an S3 access key and secret as username and password. OCI calls them a customer secret key.")
	}
	name, err := c.Name("credential_name")
	switch {
	case err != nil:
		return err
	case !c.Has("username"):
		return sqlerr.New(badCredentialAttribute, "a credential needs a username, which is the access key")
	case slices.Contains(c.Catalog.CredentialNames(), name):
		return c.blame("credential_name", sqlerr.New(credentialExists, "credential %s already exists", name).
			WithHint("Change it with DBMS_CLOUD.UPDATE_CREDENTIAL, or drop it first."))
	}
	keys := objstore.Credential{AccessKey: c.Text("username"), SecretKey: c.Text("password"), SessionToken: c.Text("session_token")}
	return c.Catalog.PutCredential(name, catalog.Credential{Keys: keys})
}

func (c *Call) credential() (string, *catalog.Credential, error) {
	name, err := c.Name("credential_name")
	if err != nil {
		return "", nil, err
	}
	credential, err := c.Catalog.Credential(name)
	return name, credential, c.blame("credential_name", err)
}

// Keys returns the name in the argument credential_name, which may be NULL, and what it signs with.
func (c *Call) Keys() (name string, keys objstore.Credential, err error) {
	if name, err = c.Name("credential_name"); err == nil {
		keys, err = c.Catalog.Keys(name)
	}
	return name, keys, c.blame("credential_name", err)
}

func dropCredential(c *Call) error {
	name, _, err := c.credential()
	if err == nil {
		c.Catalog.DropCredential(name)
	}
	return err
}

type credentialEdit func(*Call, *catalog.Credential) error

func editCredential(edit credentialEdit) func(*Call) error {
	return func(c *Call) error {
		name, stored, err := c.credential()
		if err != nil {
			return err
		}
		credential := *stored
		if err := edit(c, &credential); err != nil {
			return err
		}
		return c.Catalog.PutCredential(name, credential)
	}
}

func setDisabled(disabled bool) credentialEdit {
	return func(_ *Call, credential *catalog.Credential) error {
		credential.Disabled = disabled
		return nil
	}
}

func setAttribute(c *Call, credential *catalog.Credential) error {
	keys := &credential.Keys
	attributes := map[string]*string{"username": &keys.AccessKey, "password": &keys.SecretKey, "session_token": &keys.SessionToken}
	attribute := attributes[strings.ToLower(c.Text("attribute"))]
	if attribute == nil {
		return c.blame("attribute", sqlerr.New(badCredentialAttribute, "the attribute must be username, password or session_token"))
	}
	if *attribute = c.Text("value"); attribute == &keys.AccessKey && keys.AccessKey == "" {
		return c.blame("value", sqlerr.New(badCredentialAttribute, "a credential's username cannot be NULL"))
	}
	return nil
}
