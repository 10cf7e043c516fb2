package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesFile = "THIRD_PARTY_NOTICES"

var licenceName = regexp.MustCompile(`(?i)(^|[-_])((un)?licen[cs]e|copying|notice|patents)([-_].*|\.md|\.txt)?$`)

// thirdPartyNotices joins the licence files of Go and of every module that a program links. A module
// without one stops the release.
func thirdPartyNotices(goTool func(args ...string) (string, error), program string) ([]byte, error) {
	linked, err := goTool("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}", program)
	if err != nil {
		return nil, err
	}
	root, err := goTool("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	notices := []byte("jostle is built with the following software.\n")
	for _, line := range slices.Compact(slices.Sorted(strings.Lines("Go\t" + root + linked))) {
		name, dir, ok := strings.Cut(strings.TrimSpace(line), "\t")
		if !ok {
			continue
		}
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
			return e.IsDir() || !licenceName.MatchString(e.Name()) || filepath.Ext(e.Name()) == ".go"
		})
		if len(entries) == 0 {
			return nil, fmt.Errorf("%s has no licence file in %s", name, dir)
		}
		for _, entry := range entries {
			text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			notices = fmt.Appendf(notices, "\n==== %s: %s ====\n\n%s", name, entry.Name(), text)
		}
	}
	return notices, nil
}
