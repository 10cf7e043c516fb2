package command

import (
	"fmt"
	"path/filepath"

	"github.com/jostle/jostle/engine/model/internal/child"
	"github.com/jostle/jostle/plugins"
)

// StartPlugin starts a plugin that is a program. As the Start of a plugins.Host, it lets a suite run
// anything that the user could.
func StartPlugin(program plugins.Program) (plugins.Process, error) {
	dir, err := filepath.Abs(program.Dir)
	if err != nil {
		return nil, err
	}
	path, err := findProgram(program.Args[0], dir)
	if err != nil {
		return nil, fmt.Errorf("its %w", err)
	}
	process, err := child.Start(child.Options{
		Name: "its program", Args: append([]string{path}, program.Args[1:]...), Dir: dir,
		Tree: true, Timeout: program.Timeout, Table: "the plugin's table", Stderr: program.Stderr,
	})
	if err != nil {
		return nil, fmt.Errorf("its program cannot be started: %w. If it is a script, put its interpreter first in command", err)
	}
	return process, nil
}
