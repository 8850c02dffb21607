// Package rig runs the built engine and real servers, privately and on loopback, for tests and benchmarks.
// Whatever takes no testing.TB returns an error instead, and can be used from a main program.
package rig

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

// A Process is a child that cannot outlive this program, however this program ends.
type Process struct {
	cmd    *exec.Cmd
	output *os.File
	ended  chan struct{}
}

// Spawn starts cmd in a process group of its own, and keeps its output.
func Spawn(cmd *exec.Cmd) (*Process, error) {
	output, err := os.CreateTemp("", "hq-log-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(output.Name()); err != nil {
		return nil, err
	}
	cmd.Stdout, cmd.Stderr = output, output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{cmd: cmd, output: output, ended: make(chan struct{})}

	killGroup, err := AtExit(`kill -s KILL -- "-$0"`, strconv.Itoa(p.PID()))
	if err != nil {
		return nil, errors.Join(err, cmd.Process.Kill())
	}
	go func() {
		_ = cmd.Wait()
		_ = killGroup()
		close(p.ended)
	}()
	return p, nil
}

// AtExit runs a shell command, with arg as $0, when this program ends, even by SIGKILL or a panic. Calling now runs it sooner.
func AtExit(command, arg string) (now func() error, err error) {
	watchdog := exec.Command("sh", "-c", "read -r _; "+command, arg)
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := watchdog.StdinPipe()
	if err != nil {
		return nil, err
	}
	return func() error { return errors.Join(input.Close(), watchdog.Wait()) }, watchdog.Start()
}

// PID is the id of the process, and of its group.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Running says whether the process has yet to end.
func (p *Process) Running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// Signal sends sig to the process and its children, unless it has ended.
func (p *Process) Signal(sig syscall.Signal) {
	if p.Running() {
		_ = syscall.Kill(-p.PID(), sig)
	}
}

// Wait gives the exit code, which is -1 after a fatal signal.
func (p *Process) Wait(limit time.Duration) (int, error) {
	select {
	case <-p.ended:
		return p.cmd.ProcessState.ExitCode(), nil
	case <-time.After(limit):
		return 0, fmt.Errorf("%s still runs after %s", p.cmd.Path, limit)
	}
}

// Kill ends the process with SIGKILL, and waits for it.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	<-p.ended
}

// Stop sends SIGTERM and waits. Anything but exit code 0 within Patience is an error.
func (p *Process) Stop() error {
	if p.Running() {
		_ = p.cmd.Process.Signal(syscall.SIGTERM)
	}
	code, err := p.Wait(Patience)
	if err != nil {
		p.Kill()
		return err
	}
	if code != 0 {
		return fmt.Errorf("%s ended with code %d", p.cmd.Path, code)
	}
	return nil
}

// Log is all that the process has written so far, to either stream.
func (p *Process) Log() string { return p.logFrom(0) }

// LogFromNow gives a function like Log, which leaves out what the process has written by now.
func (p *Process) LogFromNow() func() string {
	var size int64
	if info, err := p.output.Stat(); err == nil {
		size = info.Size()
	}
	return func() string { return p.logFrom(size) }
}

func (p *Process) logFrom(offset int64) string {
	text, _ := io.ReadAll(io.NewSectionReader(p.output, offset, math.MaxInt64))
	return string(text)
}

// Await waits until ready returns nil. It gives up, quoting the log, once the process ends.
func (p *Process) Await(ready func() error) error {
	var err error
	poll(4*Patience, func() bool {
		err = ready()
		return err == nil || !p.Running()
	})
	if err != nil {
		return fmt.Errorf("%s did not come up: %w\n%s", p.cmd.Path, err, tail(p.Log()))
	}
	return nil
}
