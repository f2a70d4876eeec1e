package objstore

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Credential says who signs requests. The zero Credential names nobody: AWS and configured
// endpoints then get the AWS environment's or default profile's keys, and other hosts none.
type Credential struct {
	AccessKey    string
	SecretKey    string
	SessionToken string
	Profile      string // In place of keys: a profile in the AWS configuration files.
	Instance     bool   // In place of keys: the machine's role, from instance metadata.
	Anonymous    bool   // Requests are not signed, whatever the environment holds.
}

// Format keeps the secret out of anything that prints a Credential.
func (c Credential) Format(f fmt.State, _ rune) {
	_, _ = fmt.Fprintf(f, "credential %s%s", c.AccessKey, c.Profile)
}

// keys returns what signs for the credential: nothing, if requests go unsigned.
func (c *Client) keys(ctx context.Context, credential Credential) (aws.Credentials, error) {
	switch {
	case credential.Anonymous:
		return aws.Credentials{}, nil
	case credential.AccessKey != "":
		return aws.Credentials{AccessKeyID: credential.AccessKey, SecretAccessKey: credential.SecretKey,
			SessionToken: credential.SessionToken}, nil
	}
	provider, err := c.provider(ctx, credential)
	if err == nil && provider == nil {
		return aws.Credentials{}, nil
	}
	var keys aws.Credentials
	if err == nil {
		keys, err = provider.Retrieve(ctx)
	}
	if err != nil && ctx.Err() == nil {
		// A failed credential_process is quoted with its output, which may hold the keys.
		cause, _, _ := strings.Cut(err.Error(), "process output")
		return keys, sqlerr.New(sqlerr.NotAuthorized, "cannot get keys from the AWS configuration: %s", cause).
			WithHint("Mend or renew the profile, or name a credential made with %%credential.")
	}
	return keys, ctx.Err()
}

// provider loads the AWS configuration on first use. It returns nil if that names nobody.
func (c *Client) provider(ctx context.Context, credential Credential) (aws.CredentialsProvider, error) {
	c.providersMu.Lock()
	defer c.providersMu.Unlock()
	if provider, ok := c.providers[credential]; ok {
		return provider, nil
	}
	metadata := imds.ClientDisabled
	if credential.Instance || strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "false") {
		metadata = imds.ClientEnabled
	}
	loaded, err := config.LoadDefaultConfig(ctx, config.WithSharedConfigProfile(credential.Profile),
		config.WithDefaultRegion(defaultRegion), config.WithEC2IMDSClientEnableState(metadata))
	if err != nil {
		return nil, err
	}
	provider := loaded.Credentials
	if metadata == imds.ClientDisabled && aws.IsCredentialsProvider(provider, &ec2rolecreds.Provider{}) {
		provider = nil // The chain ran out, and ends at instance metadata.
	}
	c.providers[credential] = provider
	return provider, nil
}

// forgetKeys has the AWS configuration read again, where the user may have renewed the keys.
func (c *Client) forgetKeys(credential Credential) {
	c.providersMu.Lock()
	defer c.providersMu.Unlock()
	delete(c.providers, credential)
}
