package files

import (
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/deadpan/deadpan/stream"
)

const (
	stdinPath = "-"
	stdinName = "stdin"
)

// input is a file, standard input or a member of an archive.
type input struct {
	name   string // as places show it
	kind   string // name in lower case, less the endings of compression that was undone
	reader io.Reader
	// random, if not nil, holds the same size bytes as reader.
	random io.ReaderAt
	size   int64

	live     bool // a pipe or terminal: more may be slow to come
	found    bool // met in a folder or archive, not named by the user
	depth    int  // archives and compression around it
	budget   *budget
	accounts *accounts
}

func firstLine(name string) stream.Place {
	return stream.Place{Prefix: strings.ToValidUTF8(name, "\uFFFD") + ":", Number: 1}
}

func (s *Source) readPaths(paths []string) {
	for len(paths) > 0 && !s.stopped() {
		// Neighbouring scripts may be the files of one account archive.
		count := slices.IndexFunc(paths, func(p string) bool { return !strings.EqualFold(filepath.Ext(p), ".js") })
		if count < 0 {
			count = len(paths)
		}
		names, found := slices.Clone(paths[:max(count, 1)]), false
		paths = paths[len(names):]
		if info, err := os.Stat(names[0]); err == nil && info.IsDir() && len(names) == 1 && names[0] != stdinPath {
			names, found = slices.Collect(filesIn(names[0])), true
		}
		slices.SortStableFunc(names, companionsFirst)
		var group accounts
		for _, name := range names {
			if !s.stopped() {
				s.readPath(name, found, &group)
			}
		}
		s.emitLoneNotes(&group)
	}
}

// filesIn yields a folder's files in sorted order, or a file itself. It follows
// links to files only. A folder that cannot be listed is yielded, to fail when read.
func filesIn(root string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			yield(root)
			return
		}
		_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err == nil && name != "." && isHidden(name):
				if entry.IsDir() {
					return fs.SkipDir
				}
			case (err != nil || !entry.IsDir()) && !yield(filepath.Join(root, name)):
				return fs.SkipAll
			}
			return nil
		})
	}
}

// isHidden also covers what macOS adds to an archive, and Hadoop to a folder.
func isHidden(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") && part != "." && part != ".." ||
			slices.Contains([]string{"__MACOSX", "_SUCCESS", "_temporary", "_metadata", "_common_metadata"}, part)
	})
}

// Size returns the bytes in the files and folders, or -1 if one is a pipe.
func Size(paths []string) (total int64) {
	for _, root := range paths {
		for name := range filesIn(root) {
			info, err := os.Stat(name)
			switch {
			case err == nil && info.Mode().IsRegular() && name != stdinPath:
				total += info.Size()
			case name == root:
				return -1
			}
		}
	}
	return total
}

func (s *Source) readPath(name string, found bool, group *accounts) {
	s.position = Position{File: s.position.File + 1}
	in := input{name: name, kind: strings.ToLower(filepath.ToSlash(name)), found: found, accounts: group, live: true}
	in.budget = &budget{source: s}
	if name == stdinPath {
		in.name, in.reader = stdinName, s.options.Stdin
	} else {
		info, err := os.Stat(name)
		if err == nil && found && !info.Mode().IsRegular() && info.Mode().Type() != fs.ModeDir {
			s.passedOver.Add(1)
			return
		}
		if err == nil && info.Mode().IsRegular() {
			in.live, in.size = false, info.Size()
			defer s.bytesRead.Store(s.bytesRead.Load() + in.size)
			if s.position.File < s.options.After.File && path.Ext(in.kind) != ".js" { // a script may hold notes for later ones
				return
			}
		}
		file, err := os.Open(name)
		if err != nil {
			s.rejectFile(name, errors.Unwrap(err))
			return
		}
		defer func() { _ = file.Close() }()
		if in.reader = file; !in.live {
			in.random = in.budget.countAt(file)
		}
	}
	if in.live {
		pipe := s.interruptible(in.reader)
		defer func() { _ = pipe.Close() }()
		in.reader = pipe
	}
	in.reader = in.budget.count(in.reader)
	s.readInput(in)
}
