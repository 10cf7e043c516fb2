package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"github.com/jostle/jostle/cmd/internal/job"
	"github.com/jostle/jostle/cmd/internal/scaffold"
	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/plugins/registry"
	"github.com/jostle/jostle/sdk"
)

// pluginSpec finds the built module, the folder to build or the module in a registry that the arguments name.
func pluginSpec(ctx context.Context, args []string) (plugins.Spec, error) {
	location := append(args, ".")[0]
	if inRegistry(location) {
		return pulledSpec(ctx, location)
	}
	if strings.Contains(location, "://") {
		return plugins.Spec{}, errors.New("the only address that this reads is oci://; download the module first, and `jostle plugin inspect` prints the sha256 that a `url` needs")
	}
	if info, err := os.Stat(location); err == nil && info.IsDir() {
		return plugins.Spec{Name: scaffold.Name(location), Source: location}, nil
	}
	return plugins.Spec{Name: scaffold.Name(location), Path: location}, nil
}

func inRegistry(location string) bool { return strings.HasPrefix(location, "oci://") }

func pulledSpec(ctx context.Context, address string) (plugins.Spec, error) {
	var module *sdk.Artifact
	// With no lock file, a tag is looked up and noted nowhere.
	_, err := registry.Client{CacheDir: job.CacheDir()}.Lock(ctx, "", true, func(fetch registry.Fetch) (err error) {
		module, err = fetch(sdk.Reference{URL: address, Plugin: true})
		return err
	})
	if err != nil {
		return plugins.Spec{}, fmt.Errorf("%s: %w", address, err)
	}
	tagged, _, _ := strings.Cut(path.Base(address), "@")
	name, _, _ := strings.Cut(tagged, ":")
	files := map[string][]byte{address: module.Files[module.Main]}
	return plugins.Spec{Name: scaffold.Name(name), Path: address, Files: files}, nil
}
