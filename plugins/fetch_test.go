package plugins_test

import (
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/jostle/jostle/plugins"
)

const fixtureSum = "d8135dc2ee8b363d85b91b5681e7746331fdaf8e935f30f6235d982c7ed04329"

func tryLoad(t *testing.T, host plugins.Host, spec plugins.Spec) error {
	plugin, err := host.Load(t.Context(), spec)
	if err != nil {
		return err
	}
	return plugin.Close()
}

func filesUnder(t *testing.T, dir string) (files []string) {
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	})
	wantEqual(t, err, nil)
	return files
}

func TestADownloadIsKeptAndThenNeedsNoNetworkOrToken(t *testing.T) {
	storage := serve(t, func(w http.ResponseWriter, r *http.Request) {
		wantEqual(t, r.Header.Get("Authorization"), "")
		http.ServeFile(w, r, fixture)
	})
	releases := serve(t, func(w http.ResponseWriter, r *http.Request) {
		wantEqual(t, r.Header.Get("Authorization"), "Bearer "+secret)
		http.Redirect(w, r, storage.URL, http.StatusFound)
	})
	offline := plugins.Host{CacheDir: t.TempDir()}
	spec := plugins.Spec{URL: releases.URL + "/p.wasm", SHA256: strings.ToUpper(fixtureSum), TokenEnv: "KEY"}
	wantError(t, tryLoad(t, offline, spec), "does not download")
	wantEqual(t, tryLoad(t, online(offline), spec), nil)
	wantEqual(t, tryLoad(t, offline, spec), nil)

	for _, file := range filesUnder(t, offline.CacheDir) {
		content, _ := os.ReadFile(file)
		content[len(content)/2]++
		wantEqual(t, os.WriteFile(file, content, 0o600), nil)
	}
	wantError(t, tryLoad(t, offline, spec), "does not download")
	wantEqual(t, tryLoad(t, online(offline), spec), nil)
}

func TestAWrongSourceIsExplained(t *testing.T) {
	files := serve(t, http.FileServer(http.Dir("testdata")).ServeHTTP)
	host, wrong := online(plugins.Host{CacheDir: t.TempDir()}), strings.Repeat("0", 64)
	for _, c := range []struct {
		spec plugins.Spec
		want string
	}{
		{plugins.Spec{Path: fixture, SHA256: wrong}, "sha256 is " + fixtureSum + ", not the pinned " + wrong},
		{plugins.Spec{URL: files.URL + "/abi1.wasm", SHA256: wrong}, "not the pinned"},
		{plugins.Spec{URL: files.URL + "/abi1.wasm"}, "`url` needs `sha256`"},
		{plugins.Spec{URL: files.URL + "/abi1.wasm", SHA256: "../" + wrong[3:]}, "64 hexadecimal digits"},
		{plugins.Spec{URL: files.URL + "/gone.wasm?signature=private", SHA256: wrong}, "/gone.wasm: the server answered 404"},
		{plugins.Spec{URL: files.URL, SHA256: wrong, TokenEnv: "UNSET"}, "the variable UNSET"},
		{plugins.Spec{URL: "abi1.wasm", SHA256: wrong}, "not an http or https URL"},
		{plugins.Spec{Path: "testdata"}, "is a folder"},
		{plugins.Spec{Path: fixture, Source: "testdata"}, "exactly one of"},
		{plugins.Spec{Path: fixture, ConfigFile: "absent"}, "config_file: open absent"},
		{plugins.Spec{Path: fixture, AllowHosts: []string{"*"}}, "no path or wildcard"},
	} {
		wantError(t, tryLoad(t, host, c.spec), c.want)
	}
	if _, err := os.Stat(filepath.Join(host.CacheDir, "plugins", "downloads")); err == nil {
		t.Error("a download with the wrong hash was kept")
	}
}

func TestCompiledCodeIsKeptOnlyWhereOthersCannotWrite(t *testing.T) {
	host := plugins.Host{CacheDir: t.TempDir()}
	load(t, host, plugins.Spec{})
	compiled := filesUnder(t, host.CacheDir)
	if len(compiled) != 2 {
		t.Fatalf("the cache holds %q", compiled)
	}
	if runtime.GOOS == "windows" {
		return
	}
	wantEqual(t, errors.Join(os.Remove(compiled[0]), os.Remove(compiled[1])), nil)
	wantEqual(t, os.Chmod(filepath.Join(host.CacheDir, "plugins", "compiled"), 0o777), nil)
	load(t, host, plugins.Spec{})
	wantEqual(t, filesUnder(t, host.CacheDir), []string(nil))
}
