package script

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

//go:embed runtime
var runtimeSource embed.FS

// bundle returns one script: the runtime, which holds the author's code as a text that it evaluates.
// That way even a mistake that QuickJS finds while parsing is told with the author's line.
func bundle(dir, main string) (string, error) {
	code, sourceMap, err := bundleAuthors(dir, main)
	if err != nil {
		return "", err
	}
	places, err := placesOf(sourceMap)
	if err != nil {
		return "", err
	}
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{"main.ts"}, Bundle: true, Format: api.FormatIIFE, Target: api.ES2024,
		MinifyWhitespace: true, Banner: map[string]string{"js": `"use strict";`},
		Define:  map[string]string{"BUNDLE": quote(code), "PLACES": quote(places)},
		Plugins: []api.Plugin{{Name: "runtime", Setup: loadEmbedded}},
	})
	if len(result.Errors) > 0 {
		return "", explain(result.Errors)
	}
	return string(result.OutputFiles[0].Contents), nil
}

func bundleAuthors(dir, main string) (code string, sourceMap []byte, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return "", nil, err
	}
	// esbuild resolves links, and the paths in the result must not depend on where the folder is.
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return "", nil, err
	}
	result := api.Build(api.BuildOptions{
		AbsWorkingDir: dir, EntryPoints: []string{"./" + main}, Outfile: "bundle.js",
		Bundle: true, Format: api.FormatIIFE, GlobalName: "jostlePlugin", Target: api.ES2024,
		Banner: map[string]string{"js": `"use strict";`}, Footer: map[string]string{"js": "jostlePlugin;"},
		// A library's build for web workers needs neither Node nor a page.
		Platform: api.PlatformBrowser, Conditions: []string{"worker", "module"},
		Define:    map[string]string{"process.env.NODE_ENV": `"production"`},
		Loader:    map[string]api.Loader{".csv": api.LoaderText, ".tsv": api.LoaderText},
		Sourcemap: api.SourceMapExternal, SourcesContent: api.SourcesContentExclude,
		LogOverride: map[string]api.LogLevel{"import-is-undefined": api.LogLevelError},
	})
	if len(result.Errors) > 0 {
		return "", nil, explain(result.Errors)
	}
	for _, file := range result.OutputFiles {
		switch filepath.Base(file.Path) {
		case "bundle.js":
			code = string(file.Contents)
		case "bundle.js.map":
			sourceMap = file.Contents
		}
	}
	return code, sourceMap, nil
}

func loadEmbedded(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{Path: path.Base(args.Path), Namespace: "runtime"}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		content, err := runtimeSource.ReadFile("runtime/" + args.Path)
		return api.OnLoadResult{Contents: new(string(content)), Loader: api.LoaderTS}, err
	})
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func explain(messages []api.Message) error {
	var mistakes []error
	for _, message := range messages {
		text := message.Text
		if place := message.Location; place != nil {
			text = fmt.Sprintf("%s:%d:%d: %s", place.File, place.Line, place.Column+1, text)
		}
		mistakes = append(mistakes, errors.New(text+advice(message)))
	}
	return errors.Join(mistakes...)
}

// advice stands in for esbuild's notes, which speak of its own options.
func advice(message api.Message) string {
	for _, note := range message.Notes {
		switch {
		case strings.Contains(note.Text, "built into node"):
			return "; it is part of Node, and a plugin has no files, network or processes"
		case strings.Contains(note.Text, "as external"):
			return "; install it with npm in the plugin's folder"
		}
	}
	return ""
}
