package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jostle/jostle/plugins"
)

// addCommandFlag lets a command take a program in place of its argument. Call what it returns once the flags are parsed.
func addCommandFlag(cmd *cobra.Command) func(args []string) (plugins.Spec, error) {
	command := cmd.Flags().String("command", "", "start the plugin with `COMMAND`, unsandboxed: words, or a JSON list of them")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed("command") {
			return cobra.MaximumNArgs(1)(cmd, args)
		}
		if len(args) > 0 {
			return errors.New("--command takes the place of the file; put its words in one pair of quotes")
		}
		return nil
	}
	return func(args []string) (plugins.Spec, error) {
		if !cmd.Flags().Changed("command") {
			return pluginSpec(cmd.Context(), args)
		}
		words, err := commandWords(*command)
		return plugins.Spec{Name: "program", Command: words}, err
	}
}

func commandWords(command string) ([]string, error) {
	words := strings.Fields(command)
	if len(words) > 0 && strings.HasPrefix(words[0], "[") {
		if err := json.Unmarshal([]byte(command), &words); err != nil {
			return nil, fmt.Errorf(`--command is not a list such as ["python3", "my plugin.py"]: %w`, err)
		}
	}
	if len(words) == 0 {
		return nil, errors.New("--command is empty; give the program and its arguments")
	}
	return words, nil
}

func nameCommands(given []string) (map[string][]string, error) {
	commands := map[string][]string{}
	for _, value := range given {
		name, command, named := strings.Cut(value, "=")
		if !named || commands[name] != nil {
			return nil, fmt.Errorf("--command takes NAME=COMMAND, once for each name, and got %q", value)
		}
		words, err := commandWords(command)
		if err != nil {
			return nil, err
		}
		commands[name] = words
	}
	return commands, nil
}
