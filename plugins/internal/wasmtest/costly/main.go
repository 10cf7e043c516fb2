// Command costly writes the plugins that the benchmark "load" measures. Alone, it lists the shapes.
// Given a shape and a folder, it writes there the largest plugins of that shape that are compiled and
// interpreted, and lists each with its size.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/jostle/jostle/plugins/internal/guard"
	"github.com/jostle/jostle/plugins/internal/wasmtest"
)

func main() {
	for _, shape := range wasmtest.Shapes {
		switch {
		case len(os.Args) != 3:
			fmt.Println(shape.Name)
		case shape.Name == os.Args[1]:
			compiled := largest(shape, func(cost *guard.Cost) bool { return cost.Compilers() > 0 })
			write(shape, compiled, "compiled")
			if interpreted := largest(shape, (*guard.Cost).Interpretable); interpreted > 0 && !compiles(shape, interpreted) {
				write(shape, interpreted, "interpreted")
			}
		}
	}
}

func largest(shape wasmtest.Shape, fits func(*guard.Cost) bool) int {
	return shape.Largest(1<<23, func(binary []byte) bool {
		guarded, err := guard.Rewrite(binary)
		return err == nil && fits(&guarded.Cost)
	})
}

func compiles(shape wasmtest.Shape, n int) bool {
	guarded, err := guard.Rewrite(shape.Plugin(n))
	return err == nil && guarded.Cost.Compilers() > 0
}

func write(shape wasmtest.Shape, n int, way string) {
	if n == 0 {
		return
	}
	if err := os.WriteFile(filepath.Join(os.Args[2], way+".wasm"), shape.Plugin(n), 0o600); err != nil {
		log.Fatal(err)
	}
	fmt.Println(way, n)
}
