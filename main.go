// Lakebook is a Jupyter kernel and notebook server that runs Oracle-style SQL over files in
// object storage. Run "lakebook help" for its commands.
package main

import (
	"os"

	"github.com/lakebook/lakebook/internal/cli"
	_ "github.com/lakebook/lakebook/internal/heap"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
