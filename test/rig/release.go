package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

// releasedCommit is the version that users run, and upgrade from.
const releasedCommit = "0419d9cd7d3f6594b59103e3b8232e50ebd926ec"

// ReleasedBinary gives the path of the released engine. The first call on a machine builds it from the git history.
var ReleasedBinary = sync.OnceValues(func() (string, error) {
	dir := Prefix("release-" + releasedCommit[:7])
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	path := filepath.Join(dir, "hookqueue")
	return path, whileLocked(dir, func() error {
		if _, err := os.Stat(path); err == nil {
			return nil
		}
		return buildRelease(path)
	})
})

// buildRelease moves the binary to path only when it is whole, so an interrupted build is not taken for a finished one.
func buildRelease(path string) error {
	source, err := os.MkdirTemp(filepath.Dir(path), "source-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(source)
	archive, built := filepath.Join(source, "release.tar"), filepath.Join(source, "release.bin")
	if out, err := exec.Command("git", "-C", Root(), "archive", "-o", archive, releasedCommit).CombinedOutput(); err != nil {
		return fmt.Errorf("git cannot read the released commit %.7s; in a shallow clone, run git fetch --unshallow: %w\n%s",
			releasedCommit, err, out)
	}
	if out, err := exec.Command("tar", "-xf", archive, "-C", source).CombinedOutput(); err != nil {
		return fmt.Errorf("unpacking the release: %w\n%s", err, out)
	}
	if err := build(source, built); err != nil {
		return err
	}
	return os.Rename(built, path)
}
