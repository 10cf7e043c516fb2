// Package heapfloor keeps the garbage collector from running all the time in a streaming run, whose heap
// is small. Unlike a higher GOGC, it does not multiply a large heap.
//
// It imports only the runtime, so that it is set up before the libraries, whose tables then cause no collection.
package heapfloor

import "runtime"

// Block is never touched, so it takes no memory itself. A command keeps it alive for as long as it runs.
var Block = newBlock()

func newBlock() []byte {
	block := make([]byte, 12<<20)
	// The block sets off a collection, which costs least now that the heap is empty.
	runtime.GC()
	return block
}
