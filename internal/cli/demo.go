package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/lakebook/lakebook/install"
	"github.com/lakebook/lakebook/notebook/ipynb"
	"github.com/lakebook/lakebook/notebook/runner"
	"github.com/lakebook/lakebook/notebooks"
)

const demoDir = "lakebook-demo"

func newDemoCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "demo [DIR]",
		Short: "Open the walkthroughs in a browser, on a built-in sample lake",
		Long: "Copy the walkthroughs to DIR (default: " + demoDir + ") and serve it. A file that is there\n" +
			"already is left as it is: delete one to get it afresh.",
		Example: "  lakebook demo\n  lakebook demo --headless",
		Args:    cobra.MaximumNArgs(1),
	}
	headless := command.Flags().Bool("headless", false, "run the walkthroughs and print their results")
	serve := serverFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		dir := firstOr(args, demoDir)
		if !*headless || len(args) > 0 {
			if err := notebooks.CopyTo(dir); err != nil {
				return fmt.Errorf("cannot write the walkthroughs: %w", err)
			}
		}
		if *headless {
			return runWalkthroughs(command)
		}
		return serve(dir)
	}
	return command
}

// runWalkthroughs runs them as they were shipped, whatever the user has made of their copies.
func runWalkthroughs(command *cobra.Command) (err error) {
	r := runner.Runner{Finished: runner.Transcript(command.OutOrStdout())}
	if r.Dir, err = os.MkdirTemp("", demoDir); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(r.Dir)) }()
	for name, data := range notebooks.All() {
		book, err := ipynb.Parse(data)
		if err == nil {
			err = runBook(command, r, book, install.Name)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
