package table

import (
	"compress/gzip"
	"errors"
	"io"
)

// unpack returns a window on the contents of a gzip stream.
func (w *window) unpack() (*window, error) {
	u := &unpacker{file: w.file, packed: countingReader{in: w}}
	var err error
	if u.in, err = gzip.NewReader(&u.packed); err != nil {
		return nil, u.damaged(err)
	}
	return w.through(u), nil
}

type countingReader struct {
	in io.Reader
	n  int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.in.Read(p)
	c.n += int64(n)
	return n, err
}

type unpacker struct {
	file     *file
	packed   countingReader
	in       io.Reader
	unpacked int64
}

func (u *unpacker) Read(p []byte) (int, error) {
	n, err := u.in.Read(p)
	if u.unpacked += int64(n); u.unpacked > max(FreeExpansionBytes, MaxExpansion*u.packed.n) {
		return 0, u.file.fault(0, "it unpacks to more than %d times its size, which is the limit; if that is right, unpack it first", MaxExpansion)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = u.damaged(err)
	}
	return n, err
}

func (u *unpacker) damaged(err error) error {
	return u.file.fault(0, "the gzip data is damaged or cut short (%v)", err)
}
