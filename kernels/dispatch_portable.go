//go:build !amd64 || noasm

package kernels

func vectorLevels() []Level { return nil }

func routinesFor(Level) routines { return portable }
