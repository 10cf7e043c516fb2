//go:build !wasip1

package sdk

import (
	"embed"
	"io/fs"
)

//go:embed *.go abi/*.go guest/*.go internal/watch/*.go rust/Cargo.toml rust/src ts/*.ts
var source embed.FS

// Source returns this folder, with the Go, Rust and TypeScript kits, so that a program can start a plugin
// without a network. The linker leaves it out of a program that does not call Source.
func Source() fs.FS { return source }
