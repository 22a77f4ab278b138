// Command leiden runs compare.py on a fresh build: penumbra's accuracy beside
// igraph's Leiden, on the folders given or else on generated similarity graphs.
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"os"
	"os/exec"

	"github.com/penumbra-graph/penumbra/bench/peers"
)

//go:embed compare.py
var script string

func main() { peers.Main(run) }

func run(ctx context.Context) (err error) {
	python, err := peers.Python(ctx)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "penumbra")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	command, err := peers.BuildCommand(ctx, folder)
	if err != nil {
		return err
	}
	compare := exec.CommandContext(ctx, python, append([]string{"-c", script, command}, flag.Args()...)...)
	compare.Stdout, compare.Stderr = os.Stdout, os.Stderr
	return compare.Run()
}
