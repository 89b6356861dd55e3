package main

import (
	"errors"
	"fmt"
	"iter"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/files"
	"github.com/deadpan/deadpan/stream/payload"
)

// inputFlags are shared by the commands that read posts from files without
// writing result records.
type inputFlags struct {
	command  *cobra.Command
	options  files.Options
	rejected int64
	warn     func(stream.Place, error)
}

func addInputFlags(command *cobra.Command) *inputFlags {
	f := &inputFlags{command: command, warn: newWarner(command)}
	addPayloadFlags(command, &f.options.Payload)
	command.Flags().StringVar(&f.options.Payload.LabelField, "label-field", "", "`field` or column with the label (default: label, sarcastic and the like)")
	addFileFlags(command, &f.options)
	return f
}

// addFileFlags adds the flags that say how files are read.
func addFileFlags(command *cobra.Command, options *files.Options) {
	addEncodingFlag(command, options)
	command.Flags().Int64Var(&options.MaxExpansion, "max-expansion", files.DefaultMaxExpansion,
		"refuse a file that unpacks to more than 1 GiB plus so many `times` its size")
}

func addEncodingFlag(command *cobra.Command, options *files.Options) {
	addParsedFlag(command, &options.Encoding, "encoding", files.ParseEncoding, "`name` of the input's encoding, such as windows-1252 (default: UTF-8, or as a byte-order mark says)")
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
				f.reject(reject.Place, reject.Err)
				continue
			}
			if post.Problem != nil {
				f.warn(post.Place, post.Problem)
			}
			if !yield(inputPost{Post: post}, err) {
				return
			}
		}
	}
}

func (f *inputFlags) reject(place stream.Place, cause error) {
	f.rejected++
	printReject(f.command.ErrOrStderr(), f.rejected, place, cause)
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
