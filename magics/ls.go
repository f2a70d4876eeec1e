package magics

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/lakebook/lakebook/render"
)

func lsMagic() magic {
	return magic{
		name: "ls", usage: "URI", min: 1, max: 1,
		summary: "List the objects under a URI",
		example: "%ls s3://lb-bronze/customer/ --credential lake_cred",
		define: func(options *pflag.FlagSet) action {
			credential := credentialOption(options)
			return func(c *call) (render.Answer, error) {
				return c.show(generated(fmt.Sprintf("SELECT object_name, bytes, last_modified FROM DBMS_CLOUD.LIST_OBJECTS(%s, %s)",
					literal(*credential), literal(expandHome(c.args[0])))))
			}
		},
	}
}

func credentialOption(options *pflag.FlagSet) *string {
	return options.String("credential", "", "sign requests with the credential `NAME`")
}
