// This is the benchmark's transforms as a Go plugin.
package main

import (
	"github.com/jostle/jostle/examples/benchmarks/plugins/transforms"
	"github.com/jostle/jostle/sdk/guest"
)

func init() { guest.Serve(guest.Module{Perturbations: transforms.All}) }

func main() {}
