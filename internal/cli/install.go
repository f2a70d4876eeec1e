package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lakebook/lakebook/install"
)

func newInstallCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "install",
		Short: "Register the kernel with Jupyter",
		Long: "Register this executable as the Jupyter kernel \"lakebook\", for JupyterLab, VS Code, nbclient and papermill.\n" +
			"It goes in the user's Jupyter data directory, or in JUPYTER_DATA_DIR if that is set.",
		Example: "  lakebook install\n  lakebook install --prefix \"$CONDA_PREFIX\"",
		Args:    cobra.NoArgs,
	}
	prefix := command.Flags().String("prefix", "", "install in the environment at `DIR`, under share/jupyter")
	command.RunE = func(command *cobra.Command, _ []string) error {
		executable, err := os.Executable()
		if err != nil {
			return err
		}
		if strings.Contains(executable, "go-build") {
			return fmt.Errorf("%s is a temporary build by \"go run\": build lakebook with \"go install\" or \"make\" first", executable)
		}
		dataDir := install.PrefixDataDir(*prefix)
		if *prefix == "" {
			if dataDir, err = install.UserDataDir(); err != nil {
				return err
			}
		}
		dir, err := install.NewSpec(executable).Write(dataDir)
		if err == nil {
			_, err = fmt.Fprintf(command.OutOrStdout(), "Installed the kernel %q in %s\n", install.Name, dir)
		}
		return err
	}
	return command
}
