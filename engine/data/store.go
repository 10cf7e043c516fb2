package data

import "context"

// Store fetches the data at an address. A suite can name no address but those of the stores that the
// host hands in. Package engine/data/hub has one.
type Store struct {
	// Scheme is what stands before the :// of its addresses.
	Scheme string
	// Fetch returns the files that an address names, in order. It tells of its progress through log.
	// An error is the user's to mend, unless it is an *sdk.Failure of the kind Transient.
	Fetch func(ctx context.Context, address string, log func(line string)) ([]Copy, error)
}

// Copy is a fetched file.
type Copy struct {
	// Address names this version of this one file. Reports show it, and its extension picks the format.
	Address string
	// Path is where it lies on disk, for as long as the run lasts.
	Path string
}
