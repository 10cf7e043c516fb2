package job

import (
	"os"
	"path/filepath"

	"github.com/jostle/jostle/engine/data"
	"github.com/jostle/jostle/engine/data/hub"
	"github.com/jostle/jostle/engine/data/parquet"
	"github.com/jostle/jostle/engine/data/xlsx"
	"github.com/jostle/jostle/engine/model/command"
	"github.com/jostle/jostle/engine/model/http"
	"github.com/jostle/jostle/engine/model/huggingface"
	"github.com/jostle/jostle/engine/model/mix"
	"github.com/jostle/jostle/engine/model/openai"
	"github.com/jostle/jostle/engine/model/vader"
	"github.com/jostle/jostle/plugins"
	"github.com/jostle/jostle/plugins/build/script"
	"github.com/jostle/jostle/plugins/web"
	"github.com/jostle/jostle/sdk"
)

// Adapters lists the types of model that the binaries link.
func Adapters() []sdk.Adapter {
	return []sdk.Adapter{
		vader.Adapter(),
		command.Adapter(),
		huggingface.Adapter(),
		openai.Adapter(),
		http.Adapter(),
		mix.Adapter(),
	}
}

// Formats lists the data formats that the binaries link beside the engine's own.
func Formats() []data.Format { return []data.Format{parquet.Format(), xlsx.Format()} }

// Stores lists the places from which the binaries fetch data.
func Stores() []data.Store {
	dir := CacheDir()
	if dir != "" {
		dir = filepath.Join(dir, "datasets")
	}
	return []data.Store{hub.Store(dir)}
}

// PluginHost lends plugins all that the command line allows: downloads, granted HTTP, building and commands.
func PluginHost() plugins.Host {
	return plugins.Host{CacheDir: CacheDir(), HTTP: web.Client(), Build: script.Module, Start: command.StartPlugin, Getenv: os.Getenv}
}

// CacheDir returns the folder for answers, plugins and data, or "" where the user has none.
func CacheDir() string {
	if dir := os.Getenv("JOSTLE_CACHE_DIR"); dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "jostle")
}
