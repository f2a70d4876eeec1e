package magics

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/render"
)

func credentialMagic() magic {
	return magic{
		name: "credential", usage: "NAME", min: 1, max: 1, guarded: true,
		summary: "Create or replace a credential, without writing its secret in the notebook. With no option it asks for the keys",
		example: "%credential lake_cred --profile analytics",
		define: func(options *pflag.FlagSet) action {
			var o credentialOptions
			options.StringVar(&o.AccessKey, "access-key", "", "the access `KEY`, so that only the secret is asked for")
			options.Func("secret-env", "take the secret from the environment variable `VAR`", o.setSecretVariable)
			options.BoolVar(&o.environment, "env", false, "take AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN")
			options.StringVar(&o.Profile, "profile", "", "use a `PROFILE` in the AWS configuration files")
			options.BoolVar(&o.Instance, "instance", false, "use the machine's role, from instance metadata")
			options.BoolVar(&o.Anonymous, "anonymous", false, "do not sign requests")
			return o.run
		},
	}
}

type credentialOptions struct {
	engine.Credential
	secretVariable string
	environment    bool
}

// setSecretVariable refuses what looks like the secret, and not like a variable's name.
func (o *credentialOptions) setSecretVariable(name string) error {
	if _, set := os.LookupEnv(name); !set && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
		return errors.New("not the name of an environment variable")
	}
	o.secretVariable = name
	return nil
}

func (o *credentialOptions) run(c *call) (render.Answer, error) {
	sources := 0
	for _, chosen := range []bool{o.AccessKey != "" || o.secretVariable != "", o.environment, o.Profile != "", o.Instance, o.Anonymous} {
		if chosen {
			sources++
		}
	}
	if sources > 1 {
		return render.Answer{}, sqlerr.New(badOption, "%%credential takes its keys from one place only")
	}
	if o.Profile == "" && !o.Instance && !o.Anonymous {
		if err := o.findKeys(c); err != nil {
			return render.Answer{}, err
		}
	}
	name := nameOf(c.args[0])
	if err := c.session.SetCredential(name, o.Credential); err != nil {
		return render.Answer{}, err
	}
	return message("Credential %s is set.", name)
}

func (o *credentialOptions) findKeys(c *call) (err error) {
	keyVariable := ""
	if o.environment {
		keyVariable, o.secretVariable, o.SessionToken = "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", os.Getenv("AWS_SESSION_TOKEN")
	}
	if o.AccessKey == "" {
		if o.AccessKey, err = c.obtain("Access key", keyVariable, false); err != nil {
			return err
		}
	}
	o.SecretKey, err = c.obtain("Secret key", o.secretVariable, true)
	return err
}

// obtain reads a key from an environment variable if one is named, and else asks the user.
func (c *call) obtain(what, variable string, secret bool) (string, error) {
	if variable != "" {
		if value := os.Getenv(variable); value != "" {
			return value, nil
		}
		return "", sqlerr.New(badOption, "the environment variable %s is not set", variable).
			WithHint("Set it before Jupyter or Lakebook starts.")
	}
	const otherWays = "Use --env, --profile, or --access-key with --secret-env."
	if c.frontend.Ask == nil {
		return "", sqlerr.New(badOption, "%%credential cannot ask for keys here").WithHint(otherWays)
	}
	c.asked.Store(true)
	value, err := c.frontend.Ask(c.ctx, what+": ", secret)
	switch value = strings.TrimSpace(value); {
	case c.ctx.Err() != nil:
		return "", c.ctx.Err()
	case err != nil:
		return "", sqlerr.New(badOption, "%%credential got no answer: %w", err).WithHint(otherWays)
	case value == "":
		return "", sqlerr.New(badOption, "the %s is empty", strings.ToLower(what))
	}
	return value, nil
}
