package magics

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/render"
)

func acceleratorMagic() magic {
	return magic{
		name: "accelerator", usage: "[URL|off]", max: 1, guarded: true,
		summary: "Send large lake scans to the Trino cluster at URL, or stop doing so. No argument shows which is in use",
		example: "%accelerator https://trino.example.com --catalog hive --credential trino_cred",
		define: func(options *pflag.FlagSet) action {
			var o acceleratorOptions
			options.StringVar(&o.cluster.Catalog, "catalog", "", "the cluster's Hive `CATALOG`, if it is not named hive")
			options.StringVar(&o.login.Credential, "credential", "", "log in with the user and password in this `CREDENTIAL`")
			options.BoolVar(&o.login.IsToken, "token", false, "the credential's secret is a bearer token")
			options.StringVar(&o.ca, "ca", "", "trust the certificates in this PEM `FILE`, in place of the system's")
			options.StringVar(&o.threshold, "threshold", "10GB", "send work when pruning leaves this `SIZE`")
			return o.run
		},
	}
}

type acceleratorOptions struct {
	cluster       engine.Accelerator
	login         engine.AcceleratorLogin
	ca, threshold string
}

func (o *acceleratorOptions) run(c *call) (render.Answer, error) {
	switch {
	case len(c.args) == 0:
	case strings.EqualFold(c.args[0], "off"):
		c.session.StopAccelerator()
	default:
		if err := o.start(c); err != nil {
			return render.Answer{}, err
		}
	}
	cluster, on := c.session.Accelerator()
	if !on {
		return message("The accelerator is off.")
	}
	return message("Scans of %s or more go to catalog %s at %s.", render.Bytes(cluster.Threshold), cluster.Catalog, cluster.URL)
}

func (o *acceleratorOptions) start(c *call) (err error) {
	var ok bool
	if o.cluster.Threshold, ok = parseSize(o.threshold); !ok {
		return sqlerr.New(badOption, "%s is not a size of at least 1MB", o.threshold).WithHint("Write it as 512MB or 20GB.")
	}
	if o.login.IsToken && o.login.Credential == "" {
		return sqlerr.New(badOption, "--token needs a --credential that holds the token")
	}
	if o.cluster.CA, err = readCA(o.ca); err != nil {
		return err
	}
	o.cluster.URL = c.args[0]
	return c.session.StartAccelerator(c.ctx, o.cluster, o.login)
}
