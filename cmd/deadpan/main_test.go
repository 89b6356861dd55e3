package main

import (
	"strings"
	"testing"
)

type commandResult struct {
	stdout, stderr string
	status         int
}

// deadpan runs one command line in this process.
func deadpan(t *testing.T, stdin string, args ...string) commandResult {
	t.Helper()
	var stdout, stderr strings.Builder
	status := execute(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return commandResult{stdout.String(), stderr.String(), status}
}
