package container

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

const (
	// User is the id of the user, and the group, as which everything runs.
	User = 1000
	// label marks each container that lockcheck makes.
	label = "lockcheck.reproduce"
	// patience bounds the calls that an interrupt does not end.
	patience = time.Minute
)

// A Container has no network, no mount and no privilege.
type Container struct {
	Name string

	engine *Engine
	// attached holds the container's standard input. That ends when lockcheck does, however it
	// dies, upon which the container stops and the engine removes it.
	attached *exec.Cmd
	stdin    io.Closer
}

// MemoryLimit returns what a container may use. The rest is left to the engine.
func (e *Engine) MemoryLimit() int64 { return e.Memory / 4 * 3 }

// Start makes a fresh container. Remove it when done, whether or not there was an error.
func (e *Engine) Start(ctx context.Context, image, platform string) (*Container, error) {
	c := &Container{Name: "lockcheck-" + strings.ToLower(rand.Text()), engine: e}
	memory := strconv.FormatInt(e.MemoryLimit(), 10)
	args := []string{
		"create", "--name", c.Name, "--label", label, "--rm", "--interactive", "--pull", "never", "--platform", platform,
		"--network", "none", "--memory", memory, "--memory-swap", memory, "--cap-drop", "ALL", "--security-opt", "no-new-privileges",
		"--user", fmt.Sprint(User, ":", User), "--no-healthcheck", "--workdir", "/", "--entrypoint", "bash",
	}
	// Both engines would hand on the user's proxies, whose addresses may hold passwords.
	for _, proxy := range []string{"http_proxy", "https_proxy", "ftp_proxy", "all_proxy", "no_proxy"} {
		args = append(args, "--env", proxy+"=", "--env", strings.ToUpper(proxy)+"=")
	}
	// Cut short, the engine might finish making the container after it has been removed.
	steady, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	if _, err := e.output(steady, nil, append(args, "--", image, "-c", "echo; read -r")...); err != nil {
		return c, err
	}
	return c, c.attach(ctx)
}

func (c *Container) attach(ctx context.Context) error {
	var stderr Tail
	cmd := c.engine.command(ctx, "start", "--attach", "--interactive", c.Name)
	cmd.Stderr = &stderr
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		return err
	}
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		err = c.engine.explain(cmp.Or(cmd.Wait(), err), "start", &stderr)
		return fmt.Errorf("the container does not start; its image needs bash: %w", err)
	}
	c.attached, c.stdin = cmd, stdin
	return nil
}

// Remove ends the container and deletes it, even after an interrupt.
func (c *Container) Remove(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	if c.attached != nil {
		_ = c.stdin.Close() // whether it worked is asked below
	}
	// This races with the engine's own removal, so only the listing counts.
	_, err := c.engine.output(ctx, nil, "rm", "--force", "--volumes", c.Name)
	if c.attached != nil {
		defer context.AfterFunc(ctx, func() { _ = c.attached.Process.Kill() })()
		_ = c.attached.Wait() // its status is that of a shell that was ended
	}
	left, listErr := c.engine.output(ctx, nil, "ps", "--all", "--quiet", "--filter", "name="+c.Name)
	if listErr != nil || strings.TrimSpace(left) != "" {
		advice := fmt.Errorf("the container may be left; remove it with `%s rm --force %s`", c.engine.Program, c.Name)
		return errors.Join(advice, cmp.Or(err, listErr))
	}
	return nil
}

// A Script is a bash program of lockcheck's own. Text from a repository goes in its arguments.
type Script struct {
	Text string
	Args []string
	// Env has variables as NAME=VALUE.
	Env []string
}

// Run runs a script to its end. Any exit status but 0 is an error.
func (c *Container) Run(ctx context.Context, script Script, stdout io.Writer, stderr *Tail) error {
	args := []string{"exec"}
	for _, variable := range script.Env {
		args = append(args, "--env", variable)
	}
	cmd := c.engine.command(ctx, append(append(args, c.Name, "bash", "-c", script.Text, "bash"), script.Args...)...)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	return c.engine.explain(cmd.Run(), "exec", stderr)
}

// Put unpacks a tar stream in the container's root.
func (c *Container) Put(ctx context.Context, tarball io.Reader) error {
	return c.engine.stream(ctx, tarball, nil, "cp", "-", c.Name+":/")
}

// Get writes a directory of the container as a tar stream. The engine packs it, not the image.
func (c *Container) Get(ctx context.Context, dir string, tarball io.Writer) error {
	return c.engine.stream(ctx, nil, tarball, "cp", c.Name+":"+dir, "-")
}
