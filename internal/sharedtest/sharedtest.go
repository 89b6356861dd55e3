// Package sharedtest finds the corpora and sample exports that tests may read
// but the repository may not hold.
package sharedtest

import (
	"os"
	"path/filepath"
	"testing"
)

// Path joins parts to the folder named by DEADPAN_TEST_SHARED, and skips the
// test where that variable is not set.
func Path(tb testing.TB, parts ...string) string {
	tb.Helper()
	root := os.Getenv("DEADPAN_TEST_SHARED")
	if root == "" {
		tb.Skip("DEADPAN_TEST_SHARED does not name the folder with data/, formats/ and cases/")
	}
	return filepath.Join(root, filepath.Join(parts...))
}
