package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lakebook/lakebook/engine"
	"github.com/lakebook/lakebook/notebook/atomicfile"
	"github.com/lakebook/lakebook/notebook/ipynb"
	"github.com/lakebook/lakebook/notebook/kernels"
	"github.com/lakebook/lakebook/notebook/report"
	"github.com/lakebook/lakebook/notebook/runner"
	"github.com/lakebook/lakebook/render"
)

type runCommand struct {
	*cobra.Command
	runner          runner.Runner
	kernel          string
	outputs         []string
	values, texts   []string
	check, hideCode bool
}

func newRunCommand() *cobra.Command {
	c := &runCommand{Command: &cobra.Command{
		Use:   "run BOOK.ipynb",
		Short: "Run a notebook from top to bottom, with no browser and no Python",
		Example: `  lakebook run sales.ipynb                              # print the results
  lakebook run sales.ipynb -p region=east -o east.html  # a report, with :region bound
  lakebook run sales.ipynb --check                      # are the saved outputs still right?`,
		Args: cobra.ExactArgs(1),
	}}
	flags := c.Flags()
	flags.StringArrayVarP(&c.outputs, "output", "o", nil, "write the result to `FILE`, an .ipynb or an .html; may be repeated")
	flags.StringArrayVarP(&c.values, "parameter", "p", nil, "bind `NAME=VALUE`, as a number if it is written like one; may be repeated")
	flags.StringArrayVarP(&c.texts, "text-parameter", "r", nil, "bind `NAME=VALUE` as text; may be repeated")
	flags.BoolVar(&c.hideCode, "hide-code", false, "leave the code out of an .html report")
	flags.BoolVar(&c.check, "check", false, "fail if an output differs from the saved one, and say whether the data changed")
	flags.DurationVar(&c.runner.Timeout, "timeout", 0, "fail a cell that runs for longer than this `DURATION`, such as 10m")
	flags.StringVar(&c.kernel, "kernel", "", "use the kernelspec `NAME` (default: the notebook's own)")
	c.RunE = func(_ *cobra.Command, args []string) error { return c.run(args[0]) }
	return c.Command
}

func (c *runCommand) run(path string) error {
	book, err := c.prepare(path)
	if err != nil {
		return err
	}
	baseline := runner.NewBaseline(book)
	c.runner.Dir = filepath.Dir(path)
	if len(c.outputs) == 0 && !c.check {
		c.runner.Finished = runner.Transcript(c.OutOrStdout())
	}
	failure := runBook(c.Command, c.runner, book, cmp.Or(c.kernel, book.KernelName()))
	if _, inCell := errors.AsType[*runner.CellError](failure); failure != nil && !inCell {
		return failure // The notebook holds the outputs of some earlier run.
	}
	problems := []error{failure}
	for _, output := range c.outputs {
		if err := c.writeBook(book, path, output, failure); err != nil {
			problems = append(problems, fmt.Errorf("cannot write %s: %w", output, err))
		}
	}
	if c.check && failure == nil {
		problems = append(problems, c.reportDifferences(path, baseline.Compare(book)))
	}
	return errors.Join(problems...)
}

// prepare finds every mistake that it can before a run that may take long.
func (c *runCommand) prepare(path string) (*ipynb.Notebook, error) {
	for _, output := range c.outputs {
		if ext := filepath.Ext(output); ext != ".ipynb" && ext != ".html" {
			return nil, fmt.Errorf("cannot write %s: the name must end in .ipynb or .html", output)
		}
		if _, err := os.Stat(filepath.Dir(output)); err != nil {
			return nil, fmt.Errorf("cannot write %s: %w", output, err)
		}
	}
	var parameters []runner.Parameter
	for i, assignment := range append(c.values, c.texts...) {
		parameter, err := runner.ParseParameter(assignment, i >= len(c.values))
		if err != nil {
			return nil, err
		}
		parameters = append(parameters, parameter)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	book, err := ipynb.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s is not a readable notebook: %w", path, err)
	}
	return book, runner.Inject(book, parameters)
}

// runBook runs a notebook in the named kernel, until it ends or the command is interrupted.
func runBook(command *cobra.Command, r runner.Runner, book *ipynb.Notebook, kernel string) error {
	specs, err := kernels.InstalledSpecs()
	if err != nil {
		return err
	}
	if r.Spec, err = specs.Find(kernel); err != nil {
		return err
	}
	r.Launcher.Log = command.ErrOrStderr()
	ctx, stop := untilStopped(command.Context())
	defer stop()
	return r.Run(ctx, book)
}

func (c *runCommand) writeBook(book *ipynb.Notebook, source, output string, failure error) (err error) {
	var data []byte
	if filepath.Ext(output) == ".ipynb" {
		data, err = book.Encode()
	} else {
		options := report.Options{Title: strings.TrimSuffix(filepath.Base(source), ".ipynb"), Keywords: engine.Keywords(), HideCode: c.hideCode}
		if failure != nil {
			options.Failure = failure.Error()
		}
		data, err = report.Render(book, options)
	}
	if err != nil {
		return err
	}
	return atomicfile.WritePath(output, data)
}

func (c *runCommand) reportDifferences(path string, differences []runner.Difference) error {
	differing := 0
	for _, difference := range differences {
		_, _ = fmt.Fprintln(c.OutOrStdout(), difference)
		if difference.Detail != "" {
			differing++
		}
	}
	if differing > 0 {
		return fmt.Errorf("%s: the output of %s differs from what was saved", path, render.Count(differing, "cell"))
	}
	_, err := fmt.Fprintf(c.OutOrStdout(), "%s: every output is as it was saved\n", path)
	return err
}
