package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

const (
	gitleaksVersion = "8.30.1"
	presidioVersion = "2.2.366"
)

func python() string {
	return measure.Python("presidio", "presidio-analyzer=="+presidioVersion, "phonenumbers==9.0.46", "Faker==40.83.0")
}

// gitleaks reports which texts its default rules flag. It has no way to try a key on a service.
func gitleaks(dir string, texts []string) []bool {
	kept := measure.Kept("gitleaks")
	measure.Install(kept, gitleaksVersion, []string{"env", "GOBIN=" + kept, "go", "install", "github.com/zricethezav/gitleaks/v8@v" + gitleaksVersion})
	folder := measure.Must(os.MkdirTemp(dir, "texts"))
	for i, text := range texts {
		measure.Check(os.WriteFile(filepath.Join(folder, fmt.Sprint(i)), []byte(text+"\n"), 0o600))
	}
	report := measure.Run(exec.Command(filepath.Join(kept, "gitleaks"), "dir", "--no-banner", "--exit-code=0", "--report-format=json", "--report-path=-", folder))
	var findings []struct{ File string }
	measure.Check(json.Unmarshal(report.Stdout, &findings))
	flagged := make([]bool, len(texts))
	for _, finding := range findings {
		flagged[measure.Must(strconv.Atoi(filepath.Base(finding.File)))] = true
	}
	return flagged
}

// presidio returns the kinds that it finds in each text.
func presidio(texts []string) (kinds [][]string) {
	cmd := exec.Command(python(), measure.Source("detectors/presidio_peer.py"))
	cmd.Stdin = bytes.NewReader(measure.Must(json.Marshal(texts)))
	measure.Check(json.Unmarshal(measure.Run(cmd).Stdout, &kinds))
	return kinds
}
