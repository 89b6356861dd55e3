package main

import (
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/internal/bundled"
	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/internal/modelfile"
	"github.com/deadpan/deadpan/internal/safefile"
	"github.com/deadpan/deadpan/stream/files"
	"github.com/deadpan/deadpan/training/corpus"
	"github.com/deadpan/deadpan/training/recipe"
)

// dataFlags are shared by the commands that hand posts to package training.
type dataFlags struct {
	*inputFlags
	paths []string
	gaps  corpus.Gaps
}

func addDataFlags(command *cobra.Command, usage string) *dataFlags {
	d := &dataFlags{inputFlags: addInputFlags(command)}
	command.Flags().StringArrayVar(&d.paths, "data", nil, usage+"; further files may follow")
	return d
}

// take adds the command's arguments, so that "--data a b" and globs work.
func (d *dataFlags) take(args []string) error {
	if d.paths = append(d.paths, args...); len(d.paths) == 0 {
		return usageErrorf("name the posts to read with --data FILE")
	}
	return nil
}

func (d *dataFlags) labelled(paths ...string) corpus.Posts {
	return corpusPosts(d.labelledPosts(paths...))
}

func (d *dataFlags) plain(paths ...string) corpus.Posts { return corpusPosts(d.posts(paths...)) }

func corpusPosts(posts iter.Seq2[inputPost, error]) corpus.Posts {
	return func(yield func(corpus.Post, error) bool) {
		for in, err := range posts {
			post := corpus.Post{ID: in.ID, Text: in.Text, Literal: in.Literal, Lang: in.Lang, Retweet: in.Retweet, Origin: in.Origin, Place: in.Place}
			if in.Sarcastic {
				post.Class = corpus.Sarcastic
			} else if in.Labelled {
				post.Class = corpus.NotSarcastic
			}
			if !yield(post, err) {
				return
			}
		}
	}
}

// labelledExamples parses files that must hold labelled posts, if any are named.
func (d *dataFlags) labelledExamples(tags *labeltag.Set, paths ...string) ([]recipe.Example, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	examples, gaps, err := corpus.Labelled(d.labelled(paths...), tags)
	if err == nil && len(examples) == 0 && gaps.Count > 0 {
		return nil, fmt.Errorf("%s: none of the %d posts has a label: fill a field or column named label with 1 or 0, "+
			"name another with --label-field, or label by hashtag with 'deadpan corpus'", strings.Join(paths, ", "), gaps.Count)
	}
	if d.gaps.Count == 0 {
		d.gaps.First = gaps.First
	}
	d.gaps.Count += gaps.Count
	return examples, orEmpty(err, examples, paths)
}

// plainExamples parses files without heeding their labels, if any are named.
func (d *dataFlags) plainExamples(tags *labeltag.Set, paths ...string) ([]recipe.Example, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	examples, err := corpus.Plain(d.plain(paths...), tags)
	return examples, orEmpty(err, examples, paths)
}

func orEmpty(err error, examples []recipe.Example, paths []string) error {
	if err == nil && len(examples) == 0 {
		return fmt.Errorf("%s is empty: it holds no post with text", strings.Join(paths, ", "))
	}
	return err
}

// leftOutError gives exit status 3 if any input was unreadable or lacked a label.
func (d *dataFlags) leftOutError() error {
	if d.gaps.Count == 0 {
		return d.rejectedError()
	}
	return errors.Join(d.rejectedError(), partialErrorf("left out the posts without a label: %d, the first at %s", d.gaps.Count, d.gaps.First))
}

// checkOutput finds out before the work, not after it, that out is one of the
// inputs or cannot be written.
func checkOutput(out string, inputs ...string) error {
	if info, err := os.Stat(out); err == nil {
		if !info.Mode().IsRegular() && !info.IsDir() {
			return nil // opening a pipe twice would end its reader
		}
		if files.Holds(inputs, out) {
			return usageErrorf("%s is an input, and would be overwritten", out)
		}
	}
	probe, err := safefile.Create(out)
	if err == nil {
		probe.Discard()
	}
	return err
}

// bundledLanguage reports whether a flag's value names bundled weights, by the
// word "bundled" (the language is then empty) or by a language code.
func bundledLanguage(name string) (lang string, ok bool) {
	if name == "bundled" {
		return "", true
	}
	return name, slices.Contains(bundled.Languages[:], name)
}

// openModelFile opens a file or bundled weights; "bundled" means those for lang.
func openModelFile(name, lang string) (*modelfile.File, error) {
	code, isBundled := bundledLanguage(name)
	if !isBundled {
		return modelfile.Read(name)
	}
	if code == "" {
		code = lang
	}
	if !slices.Contains(bundled.Languages[:], code) {
		return nil, fmt.Errorf("there is no bundled model for language %q: name one of %s", code, strings.Join(bundled.Languages[:], ", "))
	}
	return bundled.Open(code)
}

// addTagFlags is for commands that read label tags but load no detector.
func addTagFlags(command *cobra.Command) (build func() (*labeltag.Set, error)) {
	var sarcastic, sincere []string
	command.Flags().StringSliceVar(&sarcastic, "sarcastic-tags", nil, "`hashtags` that mark sarcasm (default "+strings.Join(labeltag.DefaultSarcastic, ",")+")")
	command.Flags().StringSliceVar(&sincere, "sincere-tags", nil, "`hashtags` that mark its absence (default "+strings.Join(labeltag.DefaultSincere, ",")+")")
	return func() (*labeltag.Set, error) {
		tags, err := labeltag.NewSet(sarcastic, sincere)
		if err != nil {
			return nil, usageErrorf("%w", err)
		}
		return tags, nil
	}
}

// checkShare refuses a flag's value unless it lies strictly between 0 and 1.
func checkShare(flag string, value float64) error {
	if value > 0 && value < 1 {
		return nil
	}
	return usageErrorf("--%s takes a share between 0 and 1, such as 0.05, not %v", flag, value)
}

func checkChoice(flag, value string, choices ...string) error {
	if slices.Contains(choices, value) {
		return nil
	}
	return usageErrorf("--%s takes one of %s, not %q", flag, strings.Join(choices, ", "), value)
}
