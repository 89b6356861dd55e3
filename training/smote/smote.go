// Package smote balances two classes with synthetic rows, each on the line
// between a row of the smaller class and one of its near neighbours there
// (Chawla et al. 2002).
package smote

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/deadpan/deadpan/internal/parallel"
	"github.com/deadpan/deadpan/internal/vector"
	"github.com/deadpan/deadpan/training/recipe"
)

const (
	neighbours = 5
	// maxPool keeps the search linear in the rows: a larger class is dealt at
	// random into pools, and a row finds its neighbours in its own.
	maxPool = 10_000
)

// Setting is the switch that every recipe with vectors offers.
var Setting = recipe.Setting{
	Name: "smote", Default: false,
	Help: "balance the training rows with synthetic ones of the smaller class",
}

// Blend describes a synthetic row: (1-Weight)·From + Weight·To. Both are rows
// of the smaller class.
type Blend struct {
	From, To int
	Weight   float32
}

// Plan returns the blends that make the classes equal in size. Every row of the
// smaller class is From equally often, give or take one.
func Plan(ctx context.Context, rows *vector.Matrix, labels []bool, seed uint64) ([]Blend, error) {
	minority := smallerClass(labels)
	if len(minority) == 0 {
		return nil, nil
	}
	random := rand.New(rand.NewPCG(seed, 0x5307e))
	random.Shuffle(len(minority), func(i, j int) { minority[i], minority[j] = minority[j], minority[i] })

	blends := make([]Blend, len(labels)-2*len(minority))
	near, err := findNeighbours(ctx, rows, minority, min(len(blends), len(minority)))
	if err != nil {
		return nil, err
	}
	for i := range blends {
		from := i % len(minority)
		blends[i] = Blend{minority[from], near[from][random.IntN(len(near[from]))], random.Float32()}
	}
	return blends, nil
}

func smallerClass(labels []bool) []int {
	var positive, negative []int
	for i, label := range labels {
		if label {
			positive = append(positive, i)
		} else {
			negative = append(negative, i)
		}
	}
	if len(negative) < len(positive) {
		return negative
	}
	return positive
}

// findNeighbours lists the neighbours of the first wanted members.
func findNeighbours(ctx context.Context, rows *vector.Matrix, members []int, wanted int) ([][]int, error) {
	near := make([][]int, wanted)
	pools := (len(members) + maxPool - 1) / maxPool
	poolSize := (len(members) + pools - 1) / pools
	for start := 0; start < wanted; start += poolSize {
		pool := members[start:min(start+poolSize, len(members))]
		index := vector.NewIndex(rows.Select(pool))
		err := parallel.For(ctx, min(len(pool), wanted-start), func() func(int) {
			distances := make([]float32, len(pool))
			return func(i int) {
				index.Distances(distances, index.Row(i))
				distances[i] = -math.MaxFloat32 // the row itself comes first, even among its copies
				best := vector.Smallest(nil, distances, neighbours+1)
				if len(best) > 1 {
					best = best[1:]
				}
				for j, place := range best {
					best[j] = pool[place]
				}
				near[start+i] = best
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return near, nil
}

// Balance appends the planned rows to rows, and returns the labels of all.
func Balance(ctx context.Context, rows *vector.Matrix, labels []bool, seed uint64) ([]bool, error) {
	blends, err := Plan(ctx, rows, labels, seed)
	if err != nil {
		return nil, err
	}
	labels = slices.Clip(labels)
	for _, blend := range blends {
		labels = append(labels, labels[blend.From])
	}
	Append(rows, blends)
	return labels, nil
}

// Append adds the rows that blends describe.
func Append(rows *vector.Matrix, blends []Blend) {
	mixed := vector.Row{Dense: make([]float32, rows.Dense)}
	sums := make([]float32, rows.Sparse)
	add := func(row vector.Row, weight float32) {
		for i, value := range row.Dense {
			mixed.Dense[i] += weight * value
		}
		for i, column := range row.Columns {
			if part := weight * row.Values[i]; part > 0 {
				if sums[column] == 0 {
					mixed.Columns = append(mixed.Columns, column)
				}
				sums[column] += part
			}
		}
	}
	for _, blend := range blends {
		clear(mixed.Dense)
		mixed.Columns, mixed.Values = mixed.Columns[:0], mixed.Values[:0]
		add(rows.Row(blend.From), 1-blend.Weight)
		add(rows.Row(blend.To), blend.Weight)
		for _, column := range mixed.Columns {
			mixed.Values = append(mixed.Values, sums[column])
			sums[column] = 0
		}
		rows.Append(mixed)
	}
}
