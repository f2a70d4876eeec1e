package catalog

import (
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/store"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Credential is a named way to sign requests.
type Credential struct {
	Keys     objstore.Credential
	Disabled bool `json:",omitempty"`
}

// CredentialNames returns the names of the credentials, in order.
func (c *Catalog) CredentialNames() []string { return c.Tx.Keys(credentialPrefix) }

// Credential returns the credential with a name.
func (c *Catalog) Credential(name string) (*Credential, error) {
	credential, err := store.Decode[Credential](c.Tx.Entry(credentialPrefix + name))
	if credential == nil && err == nil {
		err = sqlerr.New(sqlerr.NoSuchCredential, "credential %s does not exist", name).
			WithHint("Create it with %%credential or DBMS_CLOUD.CREATE_CREDENTIAL.").Suggest(name, c.CredentialNames())
	}
	return credential, err
}

// Keys returns what signs requests for a credential's name, which may be empty to name none.
func (c *Catalog) Keys(name string) (objstore.Credential, error) {
	if name == "" {
		return objstore.Credential{}, nil
	}
	credential, err := c.Credential(name)
	if err != nil {
		return objstore.Credential{}, err
	}
	if credential.Disabled {
		return objstore.Credential{}, sqlerr.New(sqlerr.NoSuchCredential, "credential %s is disabled", name).
			WithHint("Enable it with DBMS_CLOUD.ENABLE_CREDENTIAL.")
	}
	return credential.Keys, nil
}

// PutCredential adds or replaces a credential. One that it replaces is erased from the disk.
func (c *Catalog) PutCredential(name string, credential Credential) error {
	c.DropCredential(name)
	return c.Tx.Put(credentialPrefix+name, credential)
}

// DropCredential removes a credential, if there is one, and has it erased from the disk.
func (c *Catalog) DropCredential(name string) {
	if c.Tx.Entry(credentialPrefix+name) != nil {
		c.Tx.Remove(credentialPrefix + name)
		c.Tx.EraseHistory()
	}
}
