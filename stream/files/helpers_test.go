package files

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// reading is what came of some input.
type reading struct {
	posts   []Post
	rejects []string
}

func (r reading) texts() (texts []string) {
	for _, post := range r.posts {
		texts = append(texts, post.Text)
	}
	return texts
}

func (r reading) places() (places []string) {
	for _, post := range r.posts {
		places = append(places, post.Place.String())
	}
	return places
}

func readPaths(t *testing.T, options Options, paths ...string) (r reading) {
	t.Helper()
	for post, err := range Posts(t.Context(), paths, options) {
		if _, rejected := errors.AsType[*RejectError](err); rejected {
			r.rejects = append(r.rejects, err.Error())
			continue
		}
		require.NoError(t, err)
		r.posts = append(r.posts, post)
	}
	return r
}

// writeFiles takes names and contents in turn, and moves the test into their folder.
func writeFiles(t *testing.T, namesAndContents ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(namesAndContents); i += 2 {
		require.NoError(t, os.MkdirAll(filepath.Dir(namesAndContents[i]), 0o755))
		require.NoError(t, os.WriteFile(namesAndContents[i], []byte(namesAndContents[i+1]), 0o644))
	}
}

func readFile(t *testing.T, name, content string) reading {
	t.Helper()
	writeFiles(t, name, content)
	return readPaths(t, Options{}, name)
}

func compressed(t testing.TB, ending, content string) string {
	t.Helper()
	var out strings.Builder
	w, err := compressionNamed(ending).writer(&out)
	require.NoError(t, err)
	_, err = w.Write([]byte(content))
	require.NoError(t, errors.Join(err, w.Close()))
	return out.String()
}

func zipped(t testing.TB, namesAndContents ...string) string {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i := 0; i < len(namesAndContents); i += 2 {
		w, err := archive.Create(namesAndContents[i])
		require.NoError(t, err)
		_, err = w.Write([]byte(namesAndContents[i+1]))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return out.String()
}

func tarred(t testing.TB, namesAndContents ...string) string {
	t.Helper()
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for i := 0; i < len(namesAndContents); i += 2 {
		require.NoError(t, archive.WriteHeader(&tar.Header{Name: namesAndContents[i], Size: int64(len(namesAndContents[i+1]))}))
		_, err := archive.Write([]byte(namesAndContents[i+1]))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return out.String()
}
