package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime"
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
	if os.Getenv("JPY_PARENT_PID") != "" { // Jupyter started the kernel, which must not outlive it.
		go func() {
			awaitParentExit()
			stop()
		}()
	}
	go func() {
		for range interrupts {
			k.Interrupt()
		}
	}()
	return k.Serve(ctx)
}

func awaitParentExit() {
	const initPID = 1
	parent := os.Getppid()
	if runtime.GOOS == "windows" { // There a process keeps its parent's ID, but can wait for it.
		if process, err := os.FindProcess(parent); err == nil {
			_, _ = process.Wait()
		}
		return
	}
	if parent == initPID && os.Getenv("JPY_PARENT_PID") != "1" {
		return
	}
	for os.Getppid() == parent {
		time.Sleep(time.Second)
	}
}
