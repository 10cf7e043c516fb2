//go:build wasip1

// Command checker is the WebAssembly module of the npm package in sdk/js.
package main

import _ "github.com/jostle/jostle/rules/wasmexport"

func main() {}
