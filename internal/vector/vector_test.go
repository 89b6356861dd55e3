package vector

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/modelfile"
)

func randomMatrix(rows int, shape Shape) *Matrix {
	random, m := rand.New(rand.NewPCG(1, 2)), &Matrix{Shape: shape}
	for range rows {
		var row Row
		for range shape.Dense {
			row.Dense = append(row.Dense, random.Float32()-0.5)
		}
		for _, column := range random.Perm(shape.Sparse)[:random.IntN(shape.Sparse/2+1)] {
			row.Columns, row.Values = append(row.Columns, int32(column)), append(row.Values, 0.1+random.Float32())
		}
		m.Append(row)
	}
	return m
}

func spread(row Row, shape Shape) []float32 {
	all := append(slices.Clone(row.Dense), make([]float32, shape.Sparse)...)
	for i, column := range row.Columns {
		all[shape.Dense+int(column)] = row.Values[i]
	}
	return all
}

func TestDistancesMatchTheDefinition(t *testing.T) {
	for _, shape := range []Shape{{1, 0}, {37, 0}, {0, 20}, {5, 9}} {
		m := randomMatrix(panelRows+45, shape)
		query, got := m.Row(7), slices.Repeat([]float32{99}, m.Len())
		NewIndex(m).Distances(got, query)
		from := spread(query, shape)
		for i := range got {
			var want float32
			for j, value := range spread(m.Row(i), shape) {
				want += (value - from[j]) * (value - from[j])
			}
			require.InDelta(t, want, got[i]+query.SquaredNorm(), 1e-4, "row %d of %v", i, shape)
		}
	}
}

func TestSmallestMatchesAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		values, order := make([]float32, random.IntN(40)+1), []int{}
		for i := range values {
			values[i], order = float32(random.IntN(9)), append(order, i)
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
		k := random.IntN(8) + 1
		require.Equal(t, order[:min(k, len(order))], Smallest(nil, values, k), values)
	}
}

func TestLoadChecksWhatSaveStored(t *testing.T) {
	m := randomMatrix(3, Shape{2, 6})
	for name, damage := range map[string]func(*modelfile.File){
		"": func(*modelfile.File) {},
		"column out of range": func(f *modelfile.File) {
			modelfile.Put(f, "m.columns", slices.Repeat([]int32{6}, len(m.columns)))
		},
		"rows out of order": func(f *modelfile.File) { modelfile.Put(f, "m.ends", []int64{99, 0, m.ends[2]}) },
		"not a number":      func(f *modelfile.File) { modelfile.Put(f, "m.dense", slices.Repeat([]float32{float32(math.NaN())}, 6)) },
	} {
		file := new(modelfile.File)
		m.Save(file, "m")
		damage(file)
		if loaded, err := Load(file, "m", m.Shape); name == "" {
			require.NoError(t, err)
			assert.Equal(t, m, loaded)
		} else {
			assert.Error(t, err, name)
		}
	}
}

func BenchmarkNearest(b *testing.B) {
	for _, dim := range []int{14, 50, 300} {
		index := NewIndex(randomMatrix(6000, Shape{Dense: dim}))
		b.Run(fmt.Sprint(dim), func(b *testing.B) {
			out, best := make([]float32, index.Len()), []int(nil)
			for i := 0; b.Loop(); i++ {
				index.Distances(out, index.Row(i%index.Len()))
				best = Smallest(best, out, 3)
			}
		})
	}
}
