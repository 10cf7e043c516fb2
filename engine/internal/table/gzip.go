package table

import (
	"compress/gzip"
	"errors"
	"io"
)

// unpack returns a window on the contents of a gzip stream.
func (w *window) unpack() (*window, error) {
	u := &unpacker{packed: w}
	var err error
	if u.in, err = gzip.NewReader(w); err != nil {
		return nil, u.damaged(err)
	}
	return w.through(u), nil
}

type unpacker struct {
	packed   *window
	in       io.Reader
	unpacked int64
}

func (u *unpacker) Read(p []byte) (int, error) {
	n, err := u.in.Read(p)
	packed := u.packed.read - int64(len(u.packed.rest))
	if u.unpacked += int64(n); u.unpacked > max(FreeExpansionBytes, MaxExpansion*packed) {
		return 0, u.packed.file.fault(0, "it unpacks to more than %d times its size, which is the limit; if that is right, unpack it first", MaxExpansion)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = u.damaged(err)
	}
	return n, err
}

func (u *unpacker) damaged(err error) error {
	return u.packed.file.fault(0, "the gzip data is damaged or cut short (%v)", err)
}
