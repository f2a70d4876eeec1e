package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/lakebook/lakebook/kernel"
	"github.com/lakebook/lakebook/kernel/wire"
	"github.com/lakebook/lakebook/magics"
)

func newKernelCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "kernel -f FILE",
		Short:   "Run the Jupyter kernel (Jupyter does this for you)",
		Example: "  lakebook kernel -f connection.json",
		// Some front ends add arguments that are meant for IPython.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
	}
	file := command.Flags().StringP("connection-file", "f", "", "the connection `FILE` that Jupyter wrote")
	dir := databaseFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		if *file == "" {
			return errors.New("the kernel needs -f FILE; \"lakebook install\" lets Jupyter start it")
		}
		return runKernel(command.Context(), *file, *dir)
	}
	return command
}

func runKernel(ctx context.Context, file, dir string) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)

	connection, err := wire.ReadConnection(file)
	if err != nil {
		return err
	}
	runner, err := magics.Open(dir)
	if err != nil {
		return err
	}
	k, err := kernel.Listen(connection, runner, version())
	if err != nil {
		return errors.Join(err, runner.Close())
	}
	orphaned := watchParent()
	go func() {
		for {
			select {
			case <-interrupts:
				k.Interrupt()
			case <-time.After(time.Second):
				if orphaned() {
					stop()
				}
			case <-ctx.Done():
				return
			}
		}
	}()
	return k.Serve(ctx)
}

// watchParent returns a test of whether the Jupyter process that started the kernel has gone.
func watchParent() (orphaned func() bool) {
	const initPID = 1
	jupyter, parent := os.Getenv("JPY_PARENT_PID"), os.Getppid()
	return func() bool {
		return jupyter != "" && (os.Getppid() != parent || parent == initPID && jupyter != "1")
	}
}
