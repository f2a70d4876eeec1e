// Package cli is the lakebook command line. Each command has a file, which reads its flags
// and hands the work to another package.
package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

// errReported fails a command that has already told the user why.
var errReported = errors.New("already reported")

// Main runs the command that args name, and returns the process's exit status.
func Main(args []string) int {
	root := newRootCommand()
	root.SetArgs(args)
	err := root.Execute()
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		root.PrintErrln("lakebook:", err)
	}
	return 1
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "lakebook",
		Short: "Oracle-style SQL over files in object storage, in Jupyter notebooks and at the command line",
		Example: `  lakebook demo                          # the walkthroughs, in a browser
  lakebook install                       # add the kernel to JupyterLab or VS Code
  lakebook sql -c "SELECT 1 FROM dual"   # run a statement`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w\nRun '%s --help' for usage", err, command.CommandPath())
	})
	root.AddCommand(
		newDemoCommand(),
		newServeCommand(),
		newRunCommand(),
		newSQLCommand(),
		newInstallCommand(),
		newKernelCommand(),
		newVersionCommand(),
	)
	return root
}

func databaseFlag(command *cobra.Command) *string {
	return command.Flags().String("db", "", "keep tables in the durable database in `DIR` (default: a temporary one)")
}
