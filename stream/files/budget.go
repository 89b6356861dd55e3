package files

import (
	"cmp"
	"fmt"
	"io"
)

// A file may unpack to freeExpansion bytes plus DefaultMaxExpansion times the
// bytes read from it. Real archives expand 5 to 30 times.
const (
	DefaultMaxExpansion = 500
	freeExpansion       = 1 << 30
)

// budget holds all that is unpacked from one file, at any depth, against its size.
type budget struct {
	source         *Source
	read, unpacked int64
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

type readerAtFunc func([]byte, int64) (int, error)

func (f readerAtFunc) ReadAt(p []byte, offset int64) (int, error) { return f(p, offset) }

func (b *budget) earn(n int, err error) (int, error) {
	b.read += int64(n)
	b.source.bytesRead.Add(int64(n))
	return n, err
}

func (b *budget) count(r io.Reader) io.Reader {
	return readerFunc(func(p []byte) (int, error) { return b.earn(r.Read(p)) })
}

func (b *budget) countAt(r io.ReaderAt) io.ReaderAt {
	return readerAtFunc(func(p []byte, offset int64) (int, error) { return b.earn(r.ReadAt(p, offset)) })
}

func (b *budget) spend(n int) error {
	ratio := cmp.Or(b.source.options.MaxExpansion, DefaultMaxExpansion)
	if b.unpacked += int64(n); (b.unpacked-freeExpansion)/ratio > b.read {
		return fmt.Errorf("it unpacks to more than the limit of %d GiB plus %d times its size; --max-expansion raises that", freeExpansion>>30, ratio)
	}
	return b.source.ctx.Err()
}

func (b *budget) limit(unpacker io.Reader) io.Reader {
	last := 0
	return readerFunc(func(p []byte) (n int, err error) {
		if err = b.spend(last); err == nil {
			n, err = unpacker.Read(p)
		}
		last = n
		return n, err
	})
}
