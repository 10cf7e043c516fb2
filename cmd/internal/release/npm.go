package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	npmTarget = "npm"
	npmFolder = "sdk/js"
)

var npmVersion = regexp.MustCompile(`^\d+\.\d+\.\d+([-+][\w.+-]+)?$`)

// npmBuiltFiles are the files of the npm package that are not in its folder of the checkout.
func npmBuiltFiles() ([]file, error) {
	// Without inlining, the module is half a megabyte smaller when gzipped.
	flags := []string{"-buildmode=c-shared", "-gcflags=all=-l", "-ldflags=-s -w"}
	files, err := program("./cmd/internal/checker", "checker.wasm", "wasip1", "wasm", flags...)
	if err != nil {
		return nil, err
	}
	licences, err := readFiles(".", "LICENSE", "NOTICE")
	return append(files, licences...), err
}

// prepack writes the built files where npm pack looks for them.
func prepack() error {
	files, err := npmBuiltFiles()
	if err != nil {
		return err
	}
	for _, f := range files {
		if err := os.WriteFile(filepath.Join(npmFolder, f.name), f.content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// npmArchive holds what npm pack would put in it, under the release's version.
func npmArchive(version string) (name string, archive []byte, err error) {
	version = strings.TrimPrefix(version, "v")
	if !npmVersion.MatchString(version) {
		return "", nil, fmt.Errorf("npm needs a version such as 1.0.0, not %q", version)
	}
	names := []string{"package.json", "README.md"}
	sources, err := os.ReadDir(filepath.Join(npmFolder, "src"))
	if err != nil {
		return "", nil, err
	}
	for _, source := range sources {
		names = append(names, "src/"+source.Name())
	}
	files, err := readFiles(npmFolder, names...)
	if err != nil {
		return "", nil, err
	}
	files[0].content = bytes.Replace(files[0].content, []byte(`"version": "0.0.0"`), fmt.Appendf(nil, `"version": %q`, version), 1)
	built, err := npmBuiltFiles()
	if err != nil {
		return "", nil, err
	}
	archive, err = packTar("package", append(files, built...))
	return "jostle-jostle-" + version + ".tgz", archive, err
}
