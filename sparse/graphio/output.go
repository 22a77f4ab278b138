package graphio

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Output is a file that takes its path's place only at Commit, in one step.
// Until then an earlier file there stays whole. A device or a pipe, which
// cannot be replaced, is written directly.
type Output struct {
	file *os.File
	name string // as the caller gave it
	path string // to rename to; empty when writing directly
}

// Create starts an Output. It follows symbolic links and keeps the permissions
// of the file that it will replace. The caller must call Commit or Discard.
func Create(name string) (*Output, error) {
	o := &Output{name: name}
	existing, err := os.Stat(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	permissions := fs.FileMode(0o666)
	if existing != nil {
		// Renaming alone would also replace a file that is read-only.
		if o.file, err = os.OpenFile(name, os.O_WRONLY, 0); err != nil {
			return nil, err
		}
		if !existing.Mode().IsRegular() {
			return o, nil
		}
		o.file.Close()
		permissions = existing.Mode().Perm()
	}

	o.path = followLinks(name)
	folder, _ := filepath.Split(o.path)
	o.file, err = os.OpenFile(folder+".penumbra-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return nil, o.named(err)
	}
	if existing != nil {
		_ = o.file.Chmod(permissions) // undoes the umask, where the file system has modes
	}
	return o, nil
}

// followLinks also follows a link to a file that does not exist yet.
func followLinks(path string) string {
	const maxLinks = 255
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if folder, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = folder + target
		}
		path = target
	}
	return path
}

func (o *Output) Write(p []byte) (int, error) {
	n, err := o.file.Write(p)
	return n, o.named(err)
}

// Commit puts what was written in place.
func (o *Output) Commit() error {
	defer o.Discard()
	if o.path == "" {
		return o.file.Close()
	}
	if err := cmp.Or(o.file.Sync(), o.file.Close()); err != nil {
		return o.named(err)
	}
	return os.Rename(o.file.Name(), o.path)
}

// Discard removes what was written. After Commit it does nothing.
func (o *Output) Discard() {
	o.file.Close()
	if o.path != "" {
		os.Remove(o.file.Name())
	}
}

// named makes an error speak of the caller's file, not the temporary one.
func (o *Output) named(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: "write", Path: o.name, Err: pathErr.Err}
	}
	return err
}
