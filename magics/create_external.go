package magics

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/render"
)

func createExternalMagic() magic {
	return magic{
		name: "create_external", usage: "NAME URI", min: 2, max: 2,
		summary: "Create an external table, and show its columns and the DBMS_CLOUD call that does the same",
		example: "%create_external bronze s3://lb-bronze/customer/interactions/*.parquet --credential lake_cred",
		define: func(options *pflag.FlagSet) action {
			location := defineLocation(options)
			columns := options.String("columns", "", "declare the `COLUMNS`, as in \"id NUMBER, name VARCHAR2(40)\" (default: inferred)")
			replace := options.Bool("replace", false, "replace an external table of this name")
			return func(c *call) (render.Answer, error) {
				files, err := location.resolve(c, c.args[1])
				if err != nil {
					return render.Answer{}, err
				}
				return c.createExternal(externalTable{identifier(c.args[0]), files, *columns}, *replace)
			}
		},
	}
}

type externalTable struct {
	name string // As SQL spells it.
	engine.Files
	columns string
}

// block returns the DBMS_CLOUD call that creates the table.
func (t externalTable) block() string {
	var arguments []string
	for _, argument := range [][2]string{
		{"table_name", t.name}, {"credential_name", nameOf(t.Credential)}, {"file_uri_list", t.URIs},
		{"column_list", t.columns}, {"format", t.Format},
	} {
		if argument[1] != "" {
			arguments = append(arguments, fmt.Sprintf("    %-15s => %s", argument[0], literal(argument[1])))
		}
	}
	return "BEGIN\n  DBMS_CLOUD.CREATE_EXTERNAL_TABLE(\n" + strings.Join(arguments, ",\n") + ");\nEND;"
}

func (c *call) createExternal(t externalTable, replace bool) (render.Answer, error) {
	if old, err := c.table(t.name); err == nil && replace {
		if err := c.makeWay(old, t); err != nil {
			return render.Answer{}, err
		}
	}
	result, err := c.execute(generated(t.block()), nil)
	if err != nil {
		return render.Answer{}, hintAtReplace(err)
	}
	created, err := c.table(t.name)
	return render.Answer{
		Message: "External table " + t.name + " created.",
		Table:   columnTable(created.Columns),
		Figure:  &render.Figure{Text: engine.Redact(t.block()) + "\n/"},
		Notes:   result.Notes,
	}, err
}

// makeWay drops old, but only once a trial has shown that its successor can be created.
func (c *call) makeWay(old engine.Table, successor externalTable) error {
	if old.Kind != engine.ExternalTable {
		return sqlerr.New(sqlerr.NameInUse, "%s is a %s, and --replace only replaces an external table", old.Name, strings.ToLower(string(old.Kind))).
			WithHint("Drop it first, if what it holds is not needed.")
	}
	successor.name = "TRIAL_" + rand.Text()
	if _, err := c.execute(generated(successor.block()), nil); err != nil {
		return err
	}
	_, err := c.session.Execute(context.WithoutCancel(c.ctx), "DROP TABLE "+successor.name, nil)
	if err == nil {
		_, err = c.execute(generated("DROP TABLE "+quoted(old.Name)), nil)
	}
	return err
}

func hintAtReplace(err error) error {
	if sqlerr.Is(err, sqlerr.NameInUse) {
		return sqlerr.From(err).WithHint("Add --replace to replace it.")
	}
	return err
}
