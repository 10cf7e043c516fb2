package huggingface

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/jostle/jostle/engine/model/internal/setting"
)

const probeTimeout = 2 * time.Minute

// uvPackages are fixed, since the cache key is made before uv has run.
const uvPackages = "torch==2.16.0 transformers==5.27.1 sentencepiece protobuf"

// probe reads what is installed without importing it. It also runs on a Python that is too old.
const probe = `
import sys
sys.path[:] = [entry for entry in sys.path if entry]
import json
found = {"python": sys.executable, "old": sys.version_info < (3, 10), "missing": [], "versions": [], "decoders": []}
if not found["old"]:
    from importlib import metadata
    for name in ("torch", "transformers"):
        try:
            found["versions"].append(name + "==" + metadata.version(name))
        except metadata.PackageNotFoundError:
            found["missing"].append(name)
    try:
        found["decoders"] = [name + "==" + metadata.version(name) for name in ("pyctcdecode", "kenlm")]
    except metadata.PackageNotFoundError:
        pass
print(json.dumps(found))
`

// interpreter is the way to start Python, or the reason why there is none.
type interpreter struct {
	args []string
	// versions are those of the libraries that can change an answer.
	versions string
	// decoders are those of the libraries that run a speech model's language model, if it has them.
	decoders string
	err      error
}

func (i interpreter) throughUV() bool { return len(i.args) > 1 }

func findPython(given, dir string) interpreter {
	if given != "" {
		if filepath.Base(given) != given {
			given = setting.Path(dir, given)
		}
		return tryPython(given)
	}
	var firstErr error
	for _, name := range []string{"python3", "python"} {
		if _, err := exec.LookPath(name); err != nil {
			continue
		}
		found := tryPython(name)
		if found.err == nil {
			return found
		}
		if firstErr == nil {
			firstErr = found.err
		}
	}
	if uv, err := exec.LookPath("uv"); err == nil {
		args := []string{uv, "run", "--quiet", "--no-project", "--python", ">=3.10"}
		for requirement := range strings.FieldsSeq(uvPackages) {
			args = append(args, "--with", requirement)
		}
		return interpreter{args: append(args, "python"), versions: uvPackages}
	}
	if firstErr == nil {
		firstErr = errors.New("there is no Python on PATH. Install Python 3.10 or later, and run:\n  python3 -m pip install torch transformers")
	}
	return interpreter{err: fmt.Errorf("%w\nOr set python in [model] to another interpreter, or install uv, which then fetches all that is needed", firstErr)}
}

func tryPython(name string) interpreter {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, name, "-c", probe)
	cmd.WaitDelay = time.Second
	output, err := cmd.Output()
	var found struct {
		Python                      string
		Old                         bool
		Missing, Versions, Decoders []string
	}
	if err == nil {
		// A sitecustomize may print before the probe does.
		text := strings.TrimSpace(string(output))
		err = json.Unmarshal([]byte(text[strings.LastIndexByte(text, '\n')+1:]), &found)
	}
	switch {
	case err != nil:
		err = fmt.Errorf("%s does not run as Python: %w", name, err)
	case found.Old:
		err = fmt.Errorf("%s is too old: a huggingface model needs Python 3.10 or later", found.Python)
	case len(found.Missing) > 0:
		err = fmt.Errorf("%s lacks %s. %s", found.Python, strings.Join(found.Missing, " and "), installHint(found.Python, found.Missing...))
	}
	return interpreter{args: []string{found.Python}, versions: strings.Join(found.Versions, " "), decoders: strings.Join(found.Decoders, " "), err: err}
}

func installHint(python string, packages ...string) string {
	if strings.Contains(python, " ") {
		python = `"` + python + `"`
	}
	return fmt.Sprintf("To install what it lacks, run:\n  %s -m pip install %s", python, strings.Join(packages, " "))
}
