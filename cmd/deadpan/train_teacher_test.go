package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/model/transformer/tiny"
)

func TestTrainLearnsFromAReadyMadeTeacher(t *testing.T) {
	folder := t.TempDir()
	in := func(name string) string { return filepath.Join(folder, name) }
	for _, cache := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(cache, in("cache"))
	}
	require.NoError(t, tiny.Write(in("teacher"), "roberta", 2))
	require.NoError(t, tiny.Write(in("student"), "bert", 0))
	var posts strings.Builder
	for i := range 12 {
		fmt.Fprintf(&posts, `{"text":"late by %d hours","label":%d}`+"\n", i, i%2)
	}
	require.NoError(t, os.WriteFile(in("posts.jsonl"), []byte(posts.String()), 0o666))
	train := func(args ...string) commandResult {
		return deadpan(t, "", append([]string{"train", "--data", in("posts.jsonl"), "--out", in("out.model")}, args...)...)
	}
	student := []string{"--recipe", "transformer", "--set", "encoder=" + in("student")}
	plain, taught := train(student...), train(append(student, "--teacher", in("teacher"), "--teacher-cache", in("scores"))...)
	require.Zero(t, plain.status, plain.stderr)
	require.Zero(t, taught.status, taught.stderr)
	assert.NotEqual(t, plain.stdout, taught.stdout)
	assert.FileExists(t, in("scores"))

	for want, args := range map[string][]string{
		"need --teacher":              {"--teacher-limit", "5"},
		"cannot be negative":          {"--teacher", in("teacher"), "--teacher-limit", "-5"},
		"cannot learn from a teacher": {"--teacher", in("teacher"), "--recipe", "svm"},
		"same file":                   {"--teacher", in("teacher"), "--teacher-cache", in("out.model")},
		"would be overwritten":        {"--teacher", in("out.model")},
	} {
		result := train(args...)
		assert.Equal(t, exitUsage, result.status, want)
		assert.Contains(t, result.stderr, want)
	}
}
