package iceberg

import (
	"fmt"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Option is the format option that makes a table an Iceberg table, and Format a whole format that does.
const (
	Option = "access_protocol"
	Format = `{"access_protocol":{"protocol_type":"iceberg"}}`
)

// Address says where a table is: at a URI, or in a REST catalog.
type Address struct {
	URI     string // Of a metadata file, or of the table's folder.
	Catalog *Catalog
}

// ParseAddress reads the arguments of CREATE_EXTERNAL_TABLE.
func ParseAddress(uris string, options format.Options) (Address, error) {
	protocol, err := options.Object(Option)
	if err != nil {
		return Address{}, err
	}
	if err := protocol.Allow("protocol_type", "protocol_config"); err != nil {
		return Address{}, err
	}
	if !strings.EqualFold(protocol.Text("protocol_type", ""), "iceberg") {
		return Address{}, protocol.Invalid("protocol_type", "iceberg")
	}
	config, err := protocol.Object("protocol_config")
	switch {
	case err != nil:
		return Address{}, err
	case len(config) == 0 && len(objstore.SplitURIs(uris)) != 1:
		return Address{}, sqlerr.New(sqlerr.BadURI, "an Iceberg table takes one URI: that of its folder, or of a metadata file")
	case len(config) == 0:
		return Address{URI: uris}, nil
	case uris != "":
		return Address{}, sqlerr.New(sqlerr.BadURI, "a table in an Iceberg catalog takes no file_uri_list")
	}
	switch kind := strings.ToLower(config.Text("iceberg_catalog_type", "")); kind {
	case "hadoop":
		return parseHadoop(config)
	case "rest", "polaris", "unity", "oracle_ai_data_catalog":
		catalog, err := parseCatalog(config)
		return Address{Catalog: catalog}, err
	case "aws_glue", "hive":
		return Address{}, sqlerr.New(sqlerr.Unimplemented, "Iceberg catalogs of type %s are not supported", kind).
			WithHint("Give the table's metadata file, which the catalog shows as metadata_location, as file_uri_list.")
	}
	return Address{}, config.Invalid("iceberg_catalog_type", "one of hadoop, rest, polaris, unity, oracle_ai_data_catalog")
}

func parseHadoop(config format.Options) (Address, error) {
	if err := config.Allow("iceberg_catalog_type", "iceberg_lakehouse", "iceberg_table_path"); err != nil {
		return Address{}, err
	}
	lakehouse, table := config.Text("iceberg_lakehouse", ""), config.Text("iceberg_table_path", "")
	switch {
	case lakehouse == "":
		return Address{}, config.Invalid("iceberg_lakehouse", "the URI of the catalog's folder")
	case table == "":
		return Address{}, config.Invalid("iceberg_table_path", "a name like db.table")
	}
	return Address{URI: strings.TrimSuffix(lakehouse, "/") + "/" + strings.ReplaceAll(table, ".", "/")}, nil
}

func parseCatalog(config format.Options) (*Catalog, error) {
	err := config.Allow("iceberg_catalog_type", "rest_catalog_endpoint", "rest_catalog_prefix", "rest_catalog_warehouse",
		"rest_authentication", "table_path")
	if err != nil {
		return nil, err
	}
	auth, err := config.Object("rest_authentication")
	if err != nil {
		return nil, err
	}
	if err := auth.Allow("rest_auth_cred", "rest_auth_endpoint", "rest_auth_scope"); err != nil {
		return nil, err
	}
	c := &Catalog{
		endpoint: strings.TrimSuffix(strings.TrimSuffix(config.Text("rest_catalog_endpoint", ""), "/"), "/v1"),
		prefix:   config.Text("rest_catalog_prefix", ""), warehouse: config.Text("rest_catalog_warehouse", ""),
		Credential: auth.Text("rest_auth_cred", ""), tokenEndpoint: auth.Text("rest_auth_endpoint", ""), scope: auth.Text("rest_auth_scope", ""),
	}
	if c.scope == "" && strings.EqualFold(config.Text("iceberg_catalog_type", ""), "polaris") {
		c.scope = "PRINCIPAL_ROLE:ALL"
	}
	path, err := config.List("table_path")
	for _, name := range path {
		c.path = append(c.path, fmt.Sprint(name))
	}
	switch {
	case err != nil || len(path) < 2:
		return nil, config.Invalid("table_path", `an array like ["namespace", "table"]`)
	case !isPlainURL(c.endpoint) || c.tokenEndpoint != "" && !isPlainURL(c.tokenEndpoint):
		return nil, sqlerr.New(sqlerr.BadFormatOption, "a REST catalog's endpoints must be http or https URLs, with no password or query")
	case c.tokenEndpoint != "" && c.Credential == "":
		return nil, auth.Invalid("rest_auth_cred", "the name of a credential with the client's id and secret")
	}
	return c, nil
}
