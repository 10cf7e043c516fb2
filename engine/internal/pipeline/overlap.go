package pipeline

// byOverlap is the cause of a pass that rests on shared words alone. It is the texts' likeness, from 0 to 1.
type byOverlap float64
