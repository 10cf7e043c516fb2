//go:build integration

package main

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/crypto/bcrypt"
)

// TestSharingThroughARealRegistry runs testdata/sharing with docker-registry and cosign. In it:
//
//	registry start|stop   runs a registry at $REGISTRY, whose login is in $DOCKER_CONFIG
//	expand FILE...        fills in the variables
//	capture NAME          sets a variable to the last command's output
func TestSharingThroughARealRegistry(t *testing.T) {
	params := scriptParams(t, filepath.Join("testdata", "sharing"))
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("HOME", env.WorkDir)
		env.Setenv("JOSTLE_QUICKJS_DIR", os.Getenv("JOSTLE_QUICKJS_DIR"))
		return setup(env)
	}
	var stop func()
	params.Cmds["registry"] = func(ts *testscript.TestScript, _ bool, args []string) {
		if args[0] == "start" {
			stop = startRegistry(ts)
		} else {
			stop()
		}
	}
	params.Cmds["expand"] = func(ts *testscript.TestScript, _ bool, files []string) {
		for _, file := range files {
			ts.Check(os.WriteFile(ts.MkAbs(file), []byte(os.Expand(ts.ReadFile(file), ts.Getenv)), 0o600))
		}
	}
	params.Cmds["capture"] = func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
	}
	testscript.Run(t, params)
}

func startRegistry(ts *testscript.TestScript) (stop func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	address, dir, password := listener.Addr().String(), ts.MkAbs("registry"), rand.Text()
	ts.Check(listener.Close())
	hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.MinCost)
	ts.Check(err)
	ts.Check(os.Mkdir(dir, 0o700))
	for name, content := range map[string]string{
		"htpasswd":    "ann:" + string(hash),
		"config.json": fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, address, base64.StdEncoding.EncodeToString([]byte("ann:"+password))),
		"config.yml": fmt.Sprintf("version: 0.1\nhttp: {addr: %q}\nstorage: {filesystem: {rootdirectory: %q}}\nauth: {htpasswd: {realm: test, path: %q}}",
			address, dir, filepath.Join(dir, "htpasswd")),
	} {
		ts.Check(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	ts.Setenv("REGISTRY", address)
	ts.Setenv("DOCKER_CONFIG", dir)
	server := exec.Command("docker-registry", "serve", filepath.Join(dir, "config.yml"))
	ts.Check(server.Start())
	stop = sync.OnceFunc(func() { _, _ = server.Process.Kill(), server.Wait() })
	ts.Defer(stop)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if connection, err := net.Dial("tcp", address); err == nil {
			ts.Check(connection.Close())
			return stop
		}
	}
	ts.Fatalf("the registry did not start")
	return nil
}
