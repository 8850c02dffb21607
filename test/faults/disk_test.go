//go:build long

package faults

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hookqueue/hookqueue/test/rig"
)

// diskSize holds the tables of the full round twice over.
const diskSize = 6 << 30

// A disk is the folder of a file system that a test may fill.
type disk string

// mountDisk needs root. The image is a sparse file, so filling it takes no room on the machine's disk,
// and a sync still reaches that disk.
func mountDisk(t *testing.T, folder string) disk {
	t.Helper()
	image := filepath.Join(t.TempDir(), "disk")
	for _, command := range [][]string{
		{"truncate", "--size", fmt.Sprint(diskSize), image},
		{"mkfs.ext4", "-q", "-m", "0", image},
		{"mount", "-o", "loop", image, folder},
	} {
		output, err := exec.Command(command[0], command[1:]...).CombinedOutput()
		require.NoError(t, err, "a disk that can be filled needs root and a loop device: %s", output)
	}
	unmount, err := rig.AtExit(`umount --lazy "$0"`, folder)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, unmount()) })
	return disk(folder)
}

// fill gives a new file all the room that is left.
func (d disk) fill(t *testing.T) (free func()) {
	t.Helper()
	var size syscall.Statfs_t
	require.NoError(t, syscall.Statfs(string(d), &size))
	require.LessOrEqual(t, int64(size.Blocks)*size.Bsize, int64(diskSize), "%s must be on the test's own disk", d)
	ballast, err := os.Create(filepath.Join(string(d), "ballast"))
	require.NoError(t, err)
	// On ext4, a call that runs out of room keeps what it got.
	require.ErrorIs(t, syscall.Fallocate(int(ballast.Fd()), 0, 0, diskSize), syscall.ENOSPC)
	return func() { require.NoError(t, errors.Join(ballast.Close(), os.Remove(ballast.Name()))) }
}

// full is for a disk with the tables. Each takes writes until it must grow, so some statements fail while others pass.
func (d disk) full() fault {
	return fault{"disk full", tables, refusals, func(w *world) func() {
		awaitRefusal := w.expectInLog("is full")
		free := d.fill(w.t)
		awaitRefusal()
		return free
	}}
}

func TestLongAFullDiskUnderTheEmbeddedStoreRepeatsNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, rig.Stack{})
	data := mountDisk(t, w.Settings["DATA_DIR"])
	w.spawn("serve")
	w.startLoad()
	w.suffer(2*lease, data.full())
	w.verify()
}

// With no room for its binary log, MySQL fails no statement. It holds every commit, and looks for room once a minute.
func TestLongAFullDiskUnderTheBinaryLogRepeatsNothing(t *testing.T) {
	t.Parallel()
	logs := mountDisk(t, t.TempDir())
	database := ownDatabase(t, rig.StartMySQL, fmt.Sprintf("--log-bin=%s/binlog", logs))
	w := busyWorld(t, rig.Stack{MySQL: database, Rabbit: sharedStack(t).Rabbit})
	w.suffer(0, fault{"disk of the binary log full", tables, refusals, func(w *world) func() {
		w.ledger.noteTablesLocked()
		free := logs.fill(t)
		rig.Eventually(t, "MySQL waits for room", func() bool { return strings.Contains(w.MySQL.Log(), "Disk is full") })
		return func() {
			free()
			w.Exec(t, "CREATE TABLE waits_for_the_log (id INT)")
			w.ledger.noteTablesUnlocked()
		}
	}})
	w.verify()
}
