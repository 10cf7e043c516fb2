// Package watch lets the Go kit see a read of a parameter that finds no value, which a plain map would hide.
package watch

// Miss is set only in a guest, whose exports are plain functions, and only while it is under test.
// Zero is the value that the reader is about to get.
var Miss func(params map[string]any, name string, zero any)
