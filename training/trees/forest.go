package trees

import (
	"context"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/deadpan/deadpan/internal/model/tree"
	"github.com/deadpan/deadpan/internal/parallel"
	"github.com/deadpan/deadpan/internal/vector"
)

// Forest describes a random forest: each tree sees a bootstrap sample of the
// rows, and each split the square root of the columns.
type Forest struct {
	Trees   int
	Depth   int // 0 for no limit
	MinRows int
	Seed    uint64
	// Progress, if set, is called after each tree.
	Progress func(done int)
}

// Train grows the forest.
func (f Forest) Train(ctx context.Context, rows *vector.Matrix, labels []bool) (*tree.Ensemble, error) {
	t, err := newTable(ctx, rows, 1, f.MinRows)
	if err != nil {
		return nil, err
	}
	ensemble := &tree.Ensemble{Trees: make([]tree.Tree, f.Trees)}
	var reporting sync.Mutex
	done := 0
	err = parallel.For(ctx, f.Trees, func() func(int) {
		g := newGrower(t, Limits{Depth: f.Depth, MinRows: f.MinRows})
		g.sample = int(math.Sqrt(float64(len(t.columns))))
		return func(i int) {
			g.random = rand.New(rand.NewPCG(f.Seed, uint64(i)))
			root := g.newRoot(g.bootstrap(labels))
			Depthwise(g, root)
			ensemble.Trees[i] = g.flatten(nil, root, 1, nil)
			if f.Progress != nil {
				reporting.Lock()
				defer reporting.Unlock()
				done++
				f.Progress(done)
			}
		}
	})
	return ensemble, err
}

// bootstrap draws rows with replacement. Its targets are those of squared error
// at zero, whose gain ranks splits as Gini impurity does, and whose Newton step
// is a leaf's share of sarcasm.
func (g *grower) bootstrap(labels []bool) (rows []int32) {
	clear(g.targets)
	for range labels {
		row := g.random.IntN(len(labels))
		if g.targets[row].hessian++; labels[row] {
			g.targets[row].gradient--
		}
	}
	for row, drawn := range g.targets {
		if drawn.hessian > 0 {
			rows = append(rows, int32(row))
		}
	}
	return rows
}
