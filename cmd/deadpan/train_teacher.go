package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/deadpan/deadpan/internal/bundled"
	"github.com/deadpan/deadpan/internal/model/transformer/hub"
	"github.com/deadpan/deadpan/training"
	"github.com/deadpan/deadpan/training/distil"
	"github.com/deadpan/deadpan/training/recipe"
)

// students are the recipes that heed a teacher's scores.
var students = []string{"default", "transformer"}

type teacherFlags struct {
	name string
	distil.Teacher
}

func addTeacherFlags(command *cobra.Command) *teacherFlags {
	t, flags := new(teacherFlags), command.Flags()
	flags.StringVar(&t.name, "teacher", "", "larger `model` whose scores to learn from: a file, a classifier's folder, or hf:OWNER/NAME")
	flags.IntVar(&t.Limit, "teacher-limit", 0, "most `posts` for the teacher to score (default: all)")
	flags.IntVar(&t.Variants, "teacher-variants", 0, "`number` of shortened variants of posts for the teacher to score as well")
	flags.StringVar(&t.Cache, "teacher-cache", "", "`file` that keeps the teacher's scores, so that a rerun or a resumed run need not repeat them")
	return t
}

// open comes before the posts are read, so that a slip costs no wait.
func (t *teacherFlags) open(command *cobra.Command, plan *training.Plan, out string) error {
	sameFile := func(other string) bool { return filepath.Clean(other) == filepath.Clean(t.Cache) }
	switch {
	case t.name == "" && t.Teacher == distil.Teacher{}:
		return nil
	case t.name == "":
		return usageErrorf("--teacher-limit, --teacher-variants and --teacher-cache need --teacher MODEL")
	case t.Limit < 0 || t.Variants < 0:
		return usageErrorf("--teacher-limit and --teacher-variants take a number of posts, which cannot be negative")
	case !slices.Contains(students, plan.Recipe.Name):
		return usageErrorf("recipe %s cannot learn from a teacher; %s can", plan.Recipe.Name, strings.Join(students, " and "))
	case t.Cache != "" && (sameFile(out) || sameFile(plan.Checkpoint)):
		return usageErrorf("--teacher-cache names the same file as --out or --checkpoint")
	}
	path, err := hub.ModelPath(command.Context(), t.name)
	if err != nil {
		return fmt.Errorf("--teacher: %w", err)
	}
	if out != "" {
		if err := checkOutput(out, path); err != nil {
			return err
		}
	}
	if _, t.Model, err = loadModelFile(path, bundled.Languages[0]); err != nil {
		return fmt.Errorf("--teacher: %w", err)
	}
	return nil
}

func (t *teacherFlags) teach(ctx context.Context, job *recipe.Job) error {
	if t.Model == nil {
		return nil
	}
	return t.Teach(ctx, job)
}
