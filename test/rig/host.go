package rig

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
)

// Root is the top folder of the repository.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "..", "..", "..")
}

// Binary builds the engine once and gives its path. HQ_BINARY names one that is built already.
var Binary = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("HQ_BINARY"); path != "" {
		return filepath.Abs(path)
	}
	// `go test ./...` runs several packages at once, and they share the file.
	path := filepath.Join(Root(), "engine.test")
	return path, whileLocked(Root(), func() error { return build(Root(), path) })
})

func build(source, binary string) error {
	if out, err := exec.Command("go", "build", "-C", source, "-buildvcs=false", "-o", binary, ".").CombinedOutput(); err != nil {
		return fmt.Errorf("building the engine in %s: %w\n%s", source, err, out)
	}
	return nil
}

// whileLocked keeps other test programs out of the folder.
func whileLocked(folder string, work func() error) error {
	lock, err := os.Open(folder)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	return work()
}

// Prefix is the folder into which scripts/test installs the named conda-forge package.
func Prefix(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("HQ_CACHE"), filepath.Join(os.Getenv("HOME"), ".cache", "hookqueue")), name)
}

// program finds the first of the names or paths that can be run.
func program(candidates ...string) (string, error) {
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not installed; scripts/test installs it", candidates[0])
}

// reservations keeps the sockets from the garbage collector, which would close them.
var reservations sync.Map

// FreeAddr reserves a loopback address until this program ends, so that a server can leave it and come back.
// The port lies below those that the kernel gives to clients; its UDP twin is the lock among test programs.
func FreeAddr() string {
	for {
		addr := fmt.Sprintf("127.0.0.1:%d", 12000+rand.IntN(20000))
		twin, err := net.ListenPacket("udp", addr)
		if err != nil {
			continue
		}
		reservations.Store(addr, twin)
		if canListen(addr) {
			return addr
		}
	}
}

// canListen lets no child start meanwhile, since one would keep the port open until its exec.
func canListen(addr string) bool {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	listener, err := net.Listen("tcp", addr)
	return err == nil && listener.Close() == nil
}

func portOf(addr string) string {
	_, port, _ := net.SplitHostPort(addr)
	return port
}

func dial(addr string) error {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return err
	}
	return conn.Close()
}
