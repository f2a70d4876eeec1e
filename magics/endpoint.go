package magics

import (
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/render"
)

const defaultHost = "s3:// and AWS hosts"

func endpointMagic() magic {
	return magic{
		name: "endpoint", usage: "[HOST] [URL]", max: 2,
		summary: "Send the requests for HOST to a private store at URL. A URL alone takes s3:// and every AWS host; no argument lists the endpoints",
		example: "%endpoint s3.us-east-1.amazonaws.com https://10.0.0.5:9000 --ca private-ca.pem",
		define: func(options *pflag.FlagSet) action {
			var e engine.Endpoint
			ca := options.String("ca", "", "trust the certificates in this PEM `FILE`, in place of the system's")
			options.StringVar(&e.Region, "region", "", "sign requests for this `REGION`")
			options.StringSliceVar(&e.Buckets, "buckets", nil, "send only the requests for these `BUCKETS`")
			remove := options.Bool("remove", false, "forget the endpoint for HOST, or the one for s3://")
			return func(c *call) (answer render.Answer, err error) {
				if len(c.args) > 0 {
					e.URL = c.args[len(c.args)-1]
				}
				if len(c.args) == 2 || len(c.args) == 1 && !strings.Contains(e.URL, "://") {
					e.Host = c.args[0]
				}
				switch {
				case *remove:
					return c.removeEndpoint(e.Host)
				case len(c.args) == 0 && options.NFlag() == 0:
					return c.listEndpoints(), nil
				}
				if e.CA, err = readCA(*ca); err != nil {
					return answer, err
				}
				if err := c.session.DB().SetEndpoint(e); err != nil {
					return answer, err
				}
				return message("Endpoint set for %s.", cmp.Or(redactURIs(e.Host), defaultHost))
			}
		},
	}
}

// readCA takes a file's name or, as a variable can hold them, the certificates themselves.
func readCA(file string) ([]byte, error) {
	const maxBundleBytes = 8 << 20
	if file == "" || strings.HasPrefix(file, "-----BEGIN") {
		return []byte(file), nil
	}
	var text []byte
	f, err := os.Open(expandHome(file))
	if err == nil {
		defer func() { _ = f.Close() }()
		text, err = io.ReadAll(io.LimitReader(f, maxBundleBytes))
	}
	if err != nil {
		return nil, sqlerr.New(fileFailed, "cannot read the CA file: %w", err)
	}
	if len(text) == 0 {
		return nil, sqlerr.New(fileFailed, "the CA file %s is empty", file)
	}
	return text, nil
}

func (c *call) removeEndpoint(host string) (render.Answer, error) {
	if !c.session.DB().RemoveEndpoint(host) {
		return render.Answer{}, sqlerr.New(badOption, "there is no endpoint for %s", cmp.Or(host, defaultHost)).
			WithHint("%%endpoint lists them.")
	}
	return message("Endpoint removed for %s.", cmp.Or(host, defaultHost))
}

func (c *call) listEndpoints() render.Answer {
	answer := render.Answer{Table: render.NewListing("HOST", "URL", "TRUSTS", "REGION", "BUCKETS")}
	for _, e := range c.session.DB().Endpoints() {
		trusts := "The system's CAs"
		if strings.HasPrefix(e.URL, "http://") {
			trusts = "No TLS"
		} else if len(e.CA) > 0 {
			trusts = "A private CA"
		}
		answer.Table.Add(cmp.Or(e.Host, defaultHost), e.URL, trusts, e.Region, strings.Join(e.Buckets, ", "))
		answer.Volatile = answer.Volatile || c.sample != nil && e.URL == c.sample.URL // Its port varies.
	}
	return answer
}
