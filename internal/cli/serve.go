package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/lakebook/lakebook/notebook"
	"github.com/lakebook/lakebook/notebook/kernels"
)

const (
	tokenVariable   = "LAKEBOOK_TOKEN"
	serverGCPercent = 10
)

func newServeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "serve [DIR]",
		Short:   "Work on the notebooks in a folder, in a browser",
		Example: "  lakebook serve\n  lakebook serve ~/analyses --port 9000 --no-browser",
		Args:    cobra.MaximumNArgs(1),
	}
	serve := serverFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error { return serve(firstOr(args, ".")) }
	return command
}

func firstOr(args []string, fallback string) string { return append(args, fallback)[0] }

// serverFlags gives a command the server's flags, and returns what serves a folder by them.
func serverFlags(command *cobra.Command) (serve func(dir string) error) {
	var config notebook.Config
	flags := command.Flags()
	port := flags.Int("port", notebook.DefaultPort, "listen on port `N`, or on any for 0; unless one is given, the next is tried when it is taken")
	flags.StringVar(&config.IP, "ip", "127.0.0.1", "listen on this `ADDRESS`")
	flags.StringVar(&config.Token, "token", "", "the `SECRET` that clients must show (default: $"+tokenVariable+", or a random one)")
	flags.StringSliceVar(&config.Hosts, "allow-host", nil, "answer to this host `NAME` as well as to localhost")
	flags.BoolVar(&config.KernelTCP, "kernel-tcp", false, "reach kernels over loopback TCP, for those that cannot use Unix sockets")
	noBrowser := flags.Bool("no-browser", false, "do not open a browser")

	return func(dir string) (err error) {
		config.Dir, config.Log = dir, command.ErrOrStderr()
		config.Token = cmp.Or(config.Token, os.Getenv(tokenVariable))
		if flags.Changed("port") {
			config.Port = port
		}
		if config.Specs, err = kernels.InstalledSpecs(); err != nil {
			return err
		}
		ctx, stop := untilStopped(command.Context())
		defer stop()
		server, err := notebook.Listen(config)
		if err != nil {
			return err
		}
		announce(command, server, config)
		if !*noBrowser {
			// Without a browser to open, the address just printed is all that is needed.
			browser.Stdout, browser.Stderr = nil, nil
			go func() { _ = browser.OpenURL(server.LaunchURL()) }()
		}
		// The heap is tuned for running queries. A server runs none, and should stay small.
		debug.SetGCPercent(serverGCPercent)
		go debug.FreeOSMemory()
		return server.Serve(ctx)
	}
}

func announce(command *cobra.Command, server *notebook.Server, config notebook.Config) {
	address := server.URL()
	if config.Token == "" { // A token that the user chose is theirs to keep out of logs.
		address += "?token=" + server.Token()
	}
	_, _ = fmt.Fprintf(command.OutOrStdout(), "Lakebook is serving %s at\n\n    %s\n\nPress Ctrl-C to stop.\n", config.Dir, address)
	if !server.Loopback() {
		command.PrintErrln("Other machines can reach this server, and its traffic is not encrypted. Prefer an SSH tunnel, or a TLS proxy in front.")
	}
}

// untilStopped ends at the first signal, so that kernels can commit. A second one ends the process.
func untilStopped(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // As it is under nohup.
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(ctx, signals...)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
