package files

import (
	"archive/tar"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
)

// MaxPacking is how many archives and compressions may lie within each other.
const MaxPacking = 6

const tarMagicAt = 257

var (
	errPacking  = fmt.Errorf("archives and compression are nested deeper than the limit of %d levels", MaxPacking)
	errWorkbook = errors.New("a spreadsheet's own format is not read; save the sheet as CSV")
)

// readInput tells containers by their first bytes, as names can mislead.
func (s *Source) readInput(in input) {
	if s.options.Lines {
		s.readText(in)
		return
	}
	head := peek(&in)
	packing := slices.IndexFunc(compressions[:], func(c compression) bool { return c.matches(head) })
	var err error
	switch {
	case in.depth > MaxPacking:
		err = errPacking
	case packing >= 0:
		err = s.readCompressed(in, &compressions[packing])
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		err = withRandomAccess(in, s.readZip)
	case bytes.HasPrefix(head, []byte("PAR1\x15")):
		err = withRandomAccess(in, s.readParquet)
	case len(head) > tarMagicAt && bytes.HasPrefix(head[tarMagicAt:], []byte("ustar")) && bytes.IndexByte(head[:tarMagicAt], 0) >= 0:
		err = s.readTar(in)
	default:
		s.readText(in)
	}
	if err != nil {
		s.rejectFile(in.name, err)
	}
}

// peek returns the first bytes and leaves them to be read, with any error that
// followed them. On a pipe it waits for no more than a line.
func peek(in *input) []byte {
	head, length := make([]byte, 512), 0
	var err error
	for length < len(head) && err == nil && (!in.live || bytes.IndexByte(head[:length], '\n') < 0) {
		var n int
		n, err = in.reader.Read(head[length:])
		length += n
	}
	rest := in.reader
	if err != nil {
		rest = readerFunc(func([]byte) (int, error) { return 0, err })
	}
	in.reader = io.MultiReader(bytes.NewReader(head[:length]), rest)
	return head[:length]
}

func (s *Source) readCompressed(in input, c *compression) error {
	reader, err := c.reader(in.reader)
	if err != nil {
		return damaged(err)
	}
	defer func() { _ = reader.Close() }()
	if ending := path.Ext(in.kind); slices.Contains(c.endings, ending) {
		in.kind = strings.TrimSuffix(in.kind, ending)
	}
	in.reader, in.random = in.budget.limit(reader), nil
	in.depth++
	s.readInput(in)
	return nil
}

func damaged(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is cut off")
	}
	return fmt.Errorf("the rest of the file cannot be read: %w", err)
}

// member starts the input for a file within in.
func (in input) member(name string, group *accounts) input {
	name = in.name + "/" + strings.TrimPrefix(name, "./")
	return input{name: name, kind: strings.ToLower(name), found: true, depth: in.depth + 1, budget: in.budget, accounts: group}
}

func (s *Source) readZip(in input) error {
	archive, err := zip.NewReader(in.random, in.size)
	if archive == nil {
		return fmt.Errorf("the zip file is cut off or damaged: %w", err)
	}
	members := slices.DeleteFunc(archive.File, func(f *zip.File) bool { return !f.Mode().IsRegular() || isHidden(f.Name) })
	if slices.ContainsFunc(members, func(f *zip.File) bool { return f.Name == "xl/workbook.xml" || f.Name == "content.xml" }) {
		return errWorkbook
	}
	slices.SortStableFunc(members, func(a, b *zip.File) int { return cmp.Or(companionsFirst(a.Name, b.Name), cmp.Compare(a.Name, b.Name)) })
	var group accounts
	for _, file := range members {
		if s.stopped() {
			break
		}
		member := in.member(file.Name, &group)
		reader, err := file.Open()
		if err != nil {
			s.rejectFile(member.name, damaged(err))
			continue
		}
		member.reader = in.budget.limit(reader)
		s.readInput(member)
		_ = reader.Close()
	}
	s.emitLoneNotes(&group)
	return nil
}

// readTar reads members as they come, but for an account's tweets, whose notes may follow them.
func (s *Source) readTar(in input) error {
	var group accounts
	var heldBack []input
	var spool spool
	defer spool.close()
	archive := tar.NewReader(in.reader)
	header, err := archive.Next()
	for ; err == nil && !s.stopped(); header, err = archive.Next() {
		if header.Typeflag != tar.TypeReg || isHidden(header.Name) {
			continue
		}
		member := in.member(header.Name, &group)
		if member.reader = archive; !mayHaveNotes(header.Name) {
			s.readInput(member)
		} else if member.reader, err = spool.add(archive); err == nil {
			heldBack = append(heldBack, member)
		} else {
			s.rejectFile(member.name, damaged(err))
		}
	}
	for _, member := range heldBack {
		s.readInput(member)
	}
	s.emitLoneNotes(&group)
	if errors.Is(err, io.EOF) {
		_, err = io.Copy(io.Discard, in.reader) // a checksum follows the last member
	}
	if err != nil {
		return damaged(err)
	}
	return nil
}

// withRandomAccess serves the formats whose index is at their end.
func withRandomAccess(in input, read func(input) error) error {
	if in.random == nil {
		var spool spool
		defer spool.close()
		section, err := spool.add(in.reader)
		if err != nil {
			return damaged(err)
		}
		in.random, in.size = section, section.Size()
	}
	return read(in)
}

// spool keeps streams in a temporary file.
type spool struct {
	file *os.File
	size int64
}

func (s *spool) add(r io.Reader) (_ *io.SectionReader, err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "deadpan-"); err != nil {
			return nil, err
		}
		_ = os.Remove(s.file.Name()) // where an open file can go, even a kill leaves nothing
	}
	n, err := io.Copy(s.file, r)
	s.size += n
	return io.NewSectionReader(s.file, s.size-n, n), err
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
