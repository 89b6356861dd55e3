package classical

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/rule"
	"github.com/deadpan/deadpan/internal/vector"
	"github.com/deadpan/deadpan/training/recipe"
	"github.com/deadpan/deadpan/training/smote"
)

// entry is a training post with one of its units.
type entry struct {
	words           []uint64
	unit            uint64
	mean, deviation float64
	sarcastic       bool
}

// classEntries gives each post of a class an entry for each of its units.
// usable says which lists of words could ever be matched.
func classEntries(ctx context.Context, job *recipe.Job, sarcastic bool, usable func(words []uint64) bool) ([]entry, error) {
	var entries, numberless []entry
	numbers := map[uint64][]float64{}
	reader := rule.NewReader()
	for _, example := range job.Train {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if example.Sarcastic != sarcastic || len(example.Doc.Quantities) == 0 && len(entries) > 0 {
			continue
		}
		reader.Read(example.Doc)
		for i, unit := range reader.Units {
			numbers[unit] = append(numbers[unit], example.Doc.Quantities[i].Value)
		}
		if !usable(reader.Words) {
			continue
		}
		words := slices.Clone(reader.Words)
		numberless = append(numberless, entry{words: words, sarcastic: sarcastic})
		slices.Sort(reader.Units)
		for _, unit := range slices.Compact(reader.Units) {
			entries = append(entries, entry{words: words, unit: unit, sarcastic: sarcastic})
		}
	}
	if len(entries) > 0 {
		return withIntervals(entries, numbers), nil
	}
	// Entries without a unit never decide, but they still grade the score.
	if len(numberless) > 0 {
		return numberless, nil
	}
	return nil, fmt.Errorf("no %s training post has a noun phrase to match", map[bool]string{true: "sarcastic", false: "sincere"}[sarcastic])
}

func withIntervals(entries []entry, numbers map[uint64][]float64) []entry {
	intervals := map[uint64][2]float64{}
	for unit, values := range numbers {
		if mean, deviation := stat.PopMeanStdDev(values, nil); slices.Min(values) < slices.Max(values) && deviation > 0 {
			intervals[unit] = [2]float64{mean, deviation}
		} else { // rounding must not move a lone value outside its own interval
			intervals[unit] = [2]float64{values[0], 0}
		}
	}
	for i := range entries {
		interval := intervals[entries[i].unit]
		entries[i].mean, entries[i].deviation = interval[0], interval[1]
	}
	return entries
}

func (e *entry) addTo(r *rule.Repository) {
	r.Units, r.Means, r.Deviations = append(r.Units, e.unit), append(r.Means, e.mean), append(r.Deviations, e.deviation)
}

func repositoryOf(m *rule.Model, sarcastic bool) *rule.Repository {
	if sarcastic {
		return &m.Sarcastic
	}
	return &m.Sincere
}

var classes = [...]bool{true, false}

func trainExactRule(ctx context.Context, job *recipe.Job) (model.Model, error) {
	m := &rule.Model{Deviations: job.Settings.Float("deviations")}
	for done, sarcastic := range classes {
		job.Progress("repositories", done, len(classes), "")
		entries, err := classEntries(ctx, job, sarcastic, func(words []uint64) bool { return len(words) > 0 })
		if err != nil {
			return nil, err
		}
		repository, words := repositoryOf(m, sarcastic), make([][]uint64, len(entries))
		for i, e := range entries {
			e.addTo(repository)
			words[i] = e.words
		}
		repository.Words = rule.NewWordIndex(words)
	}
	job.Progress("repositories", len(classes), len(classes), "")
	return m, nil
}

func trainCosineRule(ctx context.Context, job *recipe.Job) (model.Model, error) {
	vectors, err := wordVectors(ctx, job)
	if err != nil {
		return nil, err
	}
	m := &rule.Model{Deviations: job.Settings.Float("deviations"), Probes: job.Settings.Int("probes"), Vectors: vectors}
	direction := make([]float32, vectors.Dim)
	aim := func(words []uint64) bool { return rule.Direction(direction, vectors, words) }

	var entries []entry
	var labels []bool
	rows := &vector.Matrix{Shape: vector.Shape{Dense: vectors.Dim}}
	for done, sarcastic := range classes {
		job.Progress("repositories", done, len(classes), "")
		found, err := classEntries(ctx, job, sarcastic, aim)
		if err != nil {
			return nil, err
		}
		for _, e := range found {
			aim(e.words)
			rows.Append(vector.Row{Dense: direction})
			entries, labels = append(entries, e), append(labels, sarcastic)
		}
	}
	if job.Settings.Bool(smote.Setting.Name) {
		blends, err := smote.Plan(ctx, rows, labels, job.Seed)
		if err != nil {
			return nil, err
		}
		smote.Append(rows, blends)
		for _, blend := range blends {
			rule.Normalise(rows.Row(len(entries)).Dense)
			entries = append(entries, entries[blend.From])
		}
	}
	for _, sarcastic := range classes {
		var members []int
		for i, e := range entries {
			if e.sarcastic == sarcastic {
				members = append(members, i)
			}
		}
		repository := repositoryOf(m, sarcastic)
		if repository.Clusters, err = cluster(ctx, rows, members, job.Seed); err != nil {
			return nil, err
		}
		for _, i := range members {
			entries[i].addTo(repository)
		}
	}
	job.Progress("repositories", len(classes), len(classes), "")
	return m, nil
}
