package cli

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lakebook/lakebook/internal/shell"
	"github.com/lakebook/lakebook/render"
)

func newSQLCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "sql [FILE]",
		Short: "Run SQL and magics from a file, a pipe or a prompt",
		Long: "Run SQL and magics from a file, a pipe or a prompt, and answer each statement as soon as it is complete.\n" +
			"A script stops at its first error, rolls back what it has not committed, and exits with status 1.",
		Example: `  lakebook sql                                   # a prompt
  lakebook sql -c "SELECT SYSDATE FROM dual"
  lakebook sql report.sql -p year=2024 --format csv > report.csv
  lakebook sql --db ./warehouse --format json < load.sql`,
		Args: cobra.MaximumNArgs(1),
	}
	var options shell.Options
	flags := command.Flags()
	text := flags.StringP("command", "c", "", "run `TEXT` in place of a file")
	dir := databaseFlag(command)
	format := flags.String("format", string(render.TableFormat), "table, csv (in which no text is a formula), verbatim (CSV with text as it is) or json (a line for each statement)")
	flags.BoolVar(&options.KeepGoing, "keep-going", false, "go on after an error; the exit status is still 1")
	flags.StringArrayVarP(&options.Parameters, "parameter", "p", nil, "set a bind variable, as %set `NAME=VALUE` does")

	command.RunE = func(command *cobra.Command, args []string) error {
		var script io.Reader
		switch {
		case flags.Changed("command") && len(args) > 0:
			return errors.New("give a FILE or -c TEXT, not both")
		case flags.Changed("command"):
			script = strings.NewReader(*text)
		case len(args) > 0 && args[0] != "-":
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer func() { _ = file.Close() }()
			script = file
		}
		options.Database, options.Format = *dir, render.Format(*format)
		options.Stdin, options.Stdout, options.Stderr = command.InOrStdin(), command.OutOrStdout(), command.ErrOrStderr()
		err := shell.Run(command.Context(), script, options)
		if errors.Is(err, shell.ErrFailed) {
			return errReported
		}
		return err
	}
	return command
}
