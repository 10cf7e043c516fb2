package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const pythonFolder = "sdk/python"

// wheelPlatforms has pip's tags for each target. A static binary runs under either C library, and Go needs macOS 12.
var wheelPlatforms = map[string]string{
	"linux/amd64":   "manylinux2014_x86_64.manylinux_2_17_x86_64.musllinux_1_1_x86_64",
	"linux/arm64":   "manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64",
	"darwin/amd64":  "macosx_12_0_x86_64",
	"darwin/arm64":  "macosx_12_0_arm64",
	"windows/amd64": "win_amd64",
	"windows/arm64": "win_arm64",
}

// wheel has hatchling pack the Python package with a program's files, which hatch_build.py takes from two folders.
func wheel(version, platform string, files []file) (file, error) {
	dir, err := os.MkdirTemp("", "jostle-wheel-")
	if err != nil {
		return file{}, err
	}
	defer os.RemoveAll(dir)
	for _, f := range files {
		folder := filepath.Join(dir, "scripts")
		if f.name == noticesFile {
			folder = filepath.Join(dir, "licenses")
		}
		if err := errors.Join(os.MkdirAll(folder, 0o755), os.WriteFile(filepath.Join(folder, f.name), f.content, f.mode)); err != nil {
			return file{}, err
		}
	}
	out := filepath.Join(dir, "out")
	cmd := exec.Command("python3", "-m", "hatchling", "build", "--target", "wheel", "--directory", out)
	cmd.Dir = pythonFolder
	cmd.Env = append(os.Environ(), "JOSTLE_WHEEL_FILES="+dir, "JOSTLE_WHEEL_PLATFORM="+platform, "JOSTLE_WHEEL_VERSION="+strings.TrimPrefix(version, "v"))
	if output, err := cmd.CombinedOutput(); err != nil {
		return file{}, fmt.Errorf("a wheel needs python3 with hatchling, and a version such as v1.0.0 or v1.0.0-rc1: %w\n%s", err, output)
	}
	written, err := os.ReadDir(out)
	if err != nil || len(written) != 1 {
		return file{}, errors.Join(errors.New("hatchling did not write one wheel"), err)
	}
	name := written[0].Name()
	content, err := os.ReadFile(filepath.Join(out, name))
	return file{name, content, 0o644}, err
}
