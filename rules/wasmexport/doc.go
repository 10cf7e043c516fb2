// Package wasmexport gives a WASI module that imports it the exports that the npm package in sdk/js
// calls. They pass between those two alone, and may change with each release.
package wasmexport
