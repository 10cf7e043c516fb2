package main

// With these exports, this module can be handed to handler.mjs too.
import _ "github.com/jostle/jostle/rules/wasmexport"
