package load

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// Server is a running jostle serve.
type Server struct {
	URL    string
	cmd    *exec.Cmd
	silent chan struct{}
}

// Start runs jostle serve on a free port of loopback.
func Start(binary string, args ...string) (*Server, error) {
	s := &Server{cmd: exec.Command(binary, append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...), silent: make(chan struct{})}
	s.cmd.Env = append(os.Environ(), "JOSTLE_TOKEN=")
	stderr, err := s.cmd.StderrPipe()
	if err != nil {
		return nil, err
	}
	if err := s.cmd.Start(); err != nil {
		return nil, err
	}
	var said string
	for lines := bufio.NewScanner(stderr); lines.Scan(); said += "\n" + lines.Text() {
		if address, listens := strings.CutPrefix(lines.Text(), "listening on "); listens {
			s.URL = address
			go func() { _, _ = io.Copy(io.Discard, stderr); close(s.silent) }()
			return s, nil
		}
	}
	return nil, fmt.Errorf("jostle serve ended: %w%s", s.cmd.Wait(), said)
}

// PID is the server's process id.
func (s *Server) PID() int { return s.cmd.Process.Pid }

// Stop sends SIGTERM, and returns an error unless the server then exits with 0.
func (s *Server) Stop() error {
	if s.cmd.Process.Signal(syscall.SIGTERM) != nil {
		_ = s.cmd.Process.Kill()
	}
	<-s.silent
	return s.cmd.Wait()
}

// Metrics returns the value of each series, under its name and labels.
func (s *Server) Metrics() (map[string]float64, error) {
	response, err := http.Get(s.URL + "/metrics")
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	values := map[string]float64{}
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() {
		if space := strings.LastIndexByte(lines.Text(), ' '); space > 0 {
			values[lines.Text()[:space]], _ = strconv.ParseFloat(lines.Text()[space+1:], 64)
		}
	}
	return values, lines.Err()
}
