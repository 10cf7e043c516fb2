package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jostle/jostle/engine/data"
	"github.com/jostle/jostle/engine/internal/invalid"
	"github.com/jostle/jostle/engine/internal/table"
	"github.com/jostle/jostle/rules/suite"
	"github.com/jostle/jostle/sdk"
)

// fetchData fetches the addresses in a suite's data, and puts those of the files that came in their place.
func (o *Options) fetchData(ctx context.Context, d *suite.Data) error {
	if err := o.fetch(ctx, d.Paths...); err != nil {
		return err
	}
	nameClasses(d, d.Paths)
	d.Paths = o.copies.Expand(d.Paths)
	return nil
}

// nameClasses settles class_names for all the files alike, so that their labels agree.
func nameClasses(d *suite.Data, paths []string) {
	if d.ClassNames == nil {
		d.ClassNames = new(slices.ContainsFunc(paths, func(path string) bool { return suite.Scheme(path) != "" }))
	}
}

// fetch adds the addresses among the paths to the copies. Each is fetched once, since a branch may move.
func (o *Options) fetch(ctx context.Context, paths ...string) error {
	for _, path := range paths {
		scheme := suite.Scheme(path)
		if scheme == "" || o.copies[path] != nil {
			continue
		}
		i := slices.IndexFunc(o.Stores, func(s data.Store) bool { return s.Scheme == scheme })
		if i < 0 {
			// The rest of the address may hold a password or a signature.
			return invalid.Mark(fmt.Errorf("this program fetches no data from %s:// addresses; download the file, and give its path", scheme))
		}
		copies, err := o.Stores[i].Fetch(ctx, path, o.note)
		if err == nil && len(copies) == 0 {
			err = errors.New("no such file")
		}
		if err != nil {
			return fetchError(ctx, fmt.Errorf("%s: %w", path, err))
		}
		if o.copies == nil {
			o.copies = table.Copies{}
		}
		o.copies.Add(path, copies)
	}
	return nil
}

func fetchError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if failure, ok := errors.AsType[*sdk.Failure](err); ok && failure.Kind == sdk.Transient {
		return err
	}
	return invalid.Mark(err)
}
