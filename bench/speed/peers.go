package main

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/penumbra-graph/penumbra/sparse"
	"github.com/penumbra-graph/penumbra/sparse/graphio"
)

var (
	//go:embed peers.py
	peerDriver string
	//go:embed environment.yml
	peerEnvironment []byte
)

// installPeers returns a Python that has the peers, which micromamba puts in
// the user's cache on first use.
func installPeers(ctx context.Context) (python string, err error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "penumbra", fmt.Sprintf("peers-%08x", crc32.ChecksumIEEE(peerEnvironment)))
	python = filepath.Join(prefix, "bin", "python")
	if _, err := os.Stat(python); err == nil {
		return python, nil
	}
	if err := os.MkdirAll(filepath.Dir(prefix), 0o777); err != nil {
		return "", err
	}
	if err := os.WriteFile(prefix+".yml", peerEnvironment, 0o666); err != nil {
		return "", err
	}
	install := exec.CommandContext(ctx, "micromamba", "create", "--yes", "--quiet", "--prefix", prefix, "--file", prefix+".yml")
	install.Stdout, install.Stderr = os.Stderr, os.Stderr
	if err := install.Run(); err != nil {
		return "", errors.Join(fmt.Errorf("installing the peers: %w; install micromamba, or give -python", err), os.RemoveAll(prefix))
	}
	return python, nil
}

// peerProcess is the Python driver with one graph in memory.
type peerProcess struct {
	names    []string
	command  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

// startPeers hands g over with our vertex numbers, so that all see one layout.
func startPeers(ctx context.Context, python string, g *sparse.Graph, threads int) (*peerProcess, error) {
	edges, err := os.CreateTemp("", "penumbra-edges-*.tsv")
	if err != nil {
		return nil, err
	}
	defer os.Remove(edges.Name())
	if err := errors.Join(graphio.WriteEdgeList(edges, g), edges.Close()); err != nil {
		return nil, err
	}

	_, _, weights := g.CSR()
	p := &peerProcess{command: exec.CommandContext(ctx, python, "-I", "-c", peerDriver,
		edges.Name(), strconv.Itoa(g.Vertices()), strconv.Itoa(threads), strconv.FormatBool(weights != nil))}
	p.command.Stderr = os.Stderr
	if p.requests, err = p.command.StdinPipe(); err != nil {
		return nil, err
	}
	answers, err := p.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	p.answers = bufio.NewReader(answers)
	names, err := p.answers.ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("the peers did not start: %w", errors.Join(err, p.stop()))
	}
	p.names = strings.Split(strings.TrimSpace(names), "\t")
	return p, nil
}

func (p *peerProcess) run(name string) (t trial, err error) {
	if _, err = fmt.Fprintln(p.requests, name); err == nil {
		_, err = fmt.Fscanln(p.answers, &t.seconds, &t.clusters)
	}
	return t, err
}

func (p *peerProcess) stop() error { return errors.Join(p.requests.Close(), p.command.Wait()) }
