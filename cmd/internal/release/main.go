// Command release builds the archives and wheels of a release, from the root of the checkout. Its
// arguments are targets such as linux/amd64 or npm, and all seven by default.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	version := flag.String("version", "", "the version that the binaries report")
	out := flag.String("out", "dist", "the folder for the archives")
	forNpmPack := flag.Bool("prepack", false, "only write the built files of the npm package into its folder")
	onlyEngine := flag.Bool("quickjs", false, "only build the engine of JavaScript plugins, unless it is kept already")
	flag.Parse()
	targets := flag.Args()
	if len(targets) == 0 {
		targets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64", npmTarget}
	}
	log.SetFlags(0)
	var err error
	switch {
	case *forNpmPack:
		err = prepack()
	case *onlyEngine:
		_, err = scriptEngine()
	default:
		err = release(*version, *out, targets)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func release(version, out string, targets []string) error {
	if version == "" {
		return errors.New("give the version, as in -version v1.0.0")
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var checksums []byte
	for _, target := range targets {
		packages, err := packagesFor(version, target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		for _, f := range packages {
			if err := os.WriteFile(filepath.Join(out, f.name), f.content, f.mode); err != nil {
				return err
			}
			checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(f.content), f.name)
			log.Println(filepath.Join(out, f.name))
		}
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), checksums, 0o644)
}

// packagesFor returns a target's archive, and its wheel if it has one.
func packagesFor(version, target string) ([]file, error) {
	if target == npmTarget {
		name, archive, err := npmArchive(version)
		return []file{{name, archive, 0o644}}, err
	}
	system, processor, _ := strings.Cut(target, "/")
	binary, pack, extension := "jostle", packTar, ".tar.gz"
	if system == "windows" {
		binary, pack, extension = "jostle.exe", packZip, ".zip"
	}
	linker := "-ldflags=-s -w -X github.com/jostle/jostle/engine.version=" + version
	built, err := program("./cmd/jostle", binary, system, processor, linker)
	if err != nil {
		return nil, err
	}
	if built, err = withScriptEngine(built); err != nil {
		return nil, err
	}
	texts, err := readFiles(".", "LICENSE", "NOTICE", "README.md")
	if err != nil {
		return nil, err
	}
	folder := fmt.Sprintf("jostle_%s_%s_%s", version, system, processor)
	archive, err := pack(folder, append(texts, built...))
	packages := []file{{folder + extension, archive, 0o644}}
	if err != nil || wheelPlatforms[target] == "" {
		return packages, err
	}
	forPip, err := wheel(version, wheelPlatforms[target], built)
	return append(packages, forPip), err
}

// program builds a main package, and returns it with the notices of what it links.
func program(path, name, system, processor string, flags ...string) ([]file, error) {
	goTool := func(args ...string) (string, error) {
		cmd := exec.Command("go", args...)
		cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor), os.Stderr
		text, err := cmd.Output()
		return string(text), err
	}
	dir, err := os.MkdirTemp("", "jostle-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, name)
	if _, err := goTool(slices.Concat([]string{"build", "-trimpath", "-o", binary}, flags, []string{path})...); err != nil {
		return nil, err
	}
	notices, err := thirdPartyNotices(goTool, path)
	if err != nil {
		return nil, err
	}
	content, err := os.ReadFile(binary)
	return []file{{noticesFile, notices, 0o644}, {name, content, 0o755}}, err
}

func readFiles(folder string, names ...string) ([]file, error) {
	var files []file
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, content, 0o644})
	}
	return files, nil
}
