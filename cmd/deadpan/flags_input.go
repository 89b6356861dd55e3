package main

import (
	"errors"
	"fmt"
	"iter"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/stream/files"
	"github.com/deadpan/deadpan/stream/payload"
)

// inputFlags are shared by the commands that read posts from files without
// writing result records.
type inputFlags struct {
	command  *cobra.Command
	options  files.Options
	rejected int64
}

func addInputFlags(command *cobra.Command) *inputFlags {
	return &inputFlags{command: command}
}

// inputPost is a post with its place and, from labelledPosts, its label.
type inputPost struct {
	files.Post
	Sarcastic, Labelled bool
}

// posts yields the posts of files, folders and "-". An error is the last item.
// Input that cannot be read is reported on standard error and left out, so end
// the command with rejectedError.
func (f *inputFlags) posts(paths ...string) iter.Seq2[inputPost, error] {
	return func(yield func(inputPost, error) bool) {
		options := f.options
		options.Stdin = f.command.InOrStdin()
		for post, err := range files.Posts(f.command.Context(), paths, options) {
			if reject, ok := errors.AsType[*files.RejectError](err); ok {
				f.rejected++
				fmt.Fprintln(f.command.ErrOrStderr(), "deadpan: rejected", reject)
			} else if !yield(inputPost{Post: post}, err) {
				return
			}
		}
	}
}

// labelledPosts is posts with their labels read. A post may have none, but an
// unknown one is an error.
func (f *inputFlags) labelledPosts(paths ...string) iter.Seq2[inputPost, error] {
	return func(yield func(inputPost, error) bool) {
		for post, err := range f.posts(paths...) {
			if err == nil {
				if post.Sarcastic, post.Labelled, err = payload.ParseLabel(post.Label); err != nil {
					err = fmt.Errorf("%s: %w", post.Place, err)
				}
			}
			if !yield(post, err) || err != nil {
				return
			}
		}
	}
}

// rejectedError is nil if all input so far could be read, and else gives exit
// status 3.
func (f *inputFlags) rejectedError() error {
	if f.rejected == 0 {
		return nil
	}
	return partialErrorf("could not read %d of the input's records", f.rejected)
}
