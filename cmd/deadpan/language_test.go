package main

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/detector"
	"github.com/deadpan/deadpan/internal/sharedtest"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/stream/files"
)

// postsInOtherLanguages returns the sample exports' posts of five words or more
// whose payload names a language with no bundled model.
func postsInOtherLanguages(t *testing.T) (posts []detector.Post) {
	t.Helper()
	paths, err := filepath.Glob(sharedtest.Path(t, "formats", "*", "*"))
	require.NoError(t, err)
	for post, err := range files.Posts(t.Context(), paths, files.Options{}) {
		if rejected := new(files.RejectError); errors.As(err, &rejected) {
			continue
		}
		require.NoError(t, err)
		code, _, _ := strings.Cut(strings.ToLower(post.Lang), "-")
		words := slices.DeleteFunc(tokenize.Parse(post.Text).Tokens, func(token tokenize.Token) bool { return token.Kind != tokenize.Word })
		if len(code) == 2 && !slices.Contains([]string{"en", "ta", "ml"}, code) && len(words) >= 5 {
			posts = append(posts, detector.Post{Text: post.Text, Lang: post.Lang, Literal: post.Literal})
		}
	}
	return posts
}

func TestPostsInOtherLanguagesAreUnscored(t *testing.T) {
	posts := postsInOtherLanguages(t)
	require.NotEmpty(t, posts)
	bundled, err := detector.Load(detector.Options{})
	require.NoError(t, err)
	session := bundled.NewSession()
	for _, hinted := range []bool{true, false} {
		unscored := 0
		for _, post := range posts {
			if !hinted {
				post.Lang = ""
			}
			if session.Classify(post).UnsupportedLanguage {
				unscored++
			}
		}
		t.Logf("hint %t: %d of %d posts", hinted, unscored, len(posts))
		assert.GreaterOrEqual(t, float64(unscored), 0.9*float64(len(posts)), "hint %t", hinted)
	}
}
