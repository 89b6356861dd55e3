package trees

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/model/tree"
	"github.com/deadpan/deadpan/internal/vector"
)

// problem has few distinct values, so that binning loses nothing. The label
// depends on dense column 0 and sparse column 1 together, with some noise.
func problem(n int, seed uint64) (*vector.Matrix, []bool) {
	random := rand.New(rand.NewPCG(seed, 0))
	m, labels := &vector.Matrix{Shape: vector.Shape{Dense: 3, Sparse: 12}}, make([]bool, n)
	for i := range labels {
		var row vector.Row
		for range m.Dense {
			row.Dense = append(row.Dense, float32(random.IntN(9)-4))
		}
		for _, column := range random.Perm(m.Sparse)[:random.IntN(9)] {
			row.Columns, row.Values = append(row.Columns, int32(column)), append(row.Values, float32(1+random.IntN(3)))
		}
		labels[i] = (row.Dense[0] > 1 || slices.Contains(row.Columns, 1) && row.Dense[0] > -3) != (random.IntN(20) == 0)
		m.Append(row)
	}
	return m, labels
}

func valueAt(m *vector.Matrix, row int32, column int) float32 {
	r := m.Row(int(row))
	if column < m.Dense {
		return r.Dense[column]
	}
	if i := slices.Index(r.Columns, int32(column-m.Dense)); i >= 0 {
		return r.Values[i]
	}
	return 0
}

// gainByHand sums the rows anew for one question.
func gainByHand(g *grower, m *vector.Matrix, rows []int32, column int, cut float32) float64 {
	var sides [2]cell
	for _, row := range rows {
		side := &sides[0]
		if valueAt(m, row, column) > cut {
			side = &sides[1]
		}
		side.add(&cell{g.targets[row].gradient, g.targets[row].hessian, 1, 0})
	}
	if !g.limits.allows(&sides[0]) || !g.limits.allows(&sides[1]) {
		return 0
	}
	whole := sides[0]
	whole.add(&sides[1])
	return g.limits.worth(&sides[0]) + g.limits.worth(&sides[1]) - g.limits.worth(&whole)
}

func bestByHand(g *grower, m *vector.Matrix, nodes ...*node) (best float64) {
	for column := range m.Columns() {
		for cut := float32(-4); cut < 4; cut++ {
			gain := 0.0
			for _, n := range nodes {
				gain += gainByHand(g, m, n.rows, column, cut)
			}
			best = max(best, gain)
		}
	}
	return best
}

// grow returns the nodes of one tree on random targets, by depth.
func grow(t *testing.T, m *vector.Matrix, policy Policy, limits Limits) (*grower, [][]*node) {
	binned, err := newTable(t.Context(), m, 3, limits.MinRows)
	require.NoError(t, err)
	g, rows, random := newGrower(binned, limits), make([]int32, m.Len()), rand.New(rand.NewPCG(5, 6))
	for i := range rows {
		rows[i], g.targets[i] = int32(i), target{random.NormFloat64(), 0.1 + random.Float64()}
	}
	root := g.newRoot(rows)
	policy(g, root)
	var levels [][]*node
	for level := []*node{root}; len(level) > 0; {
		levels = append(levels, level)
		var next []*node
		for _, n := range level {
			if n.left != nil {
				next = append(next, n.left, n.right)
			}
		}
		level = next
	}
	return g, levels
}

func TestDepthwiseFindsEachNodesBestSplit(t *testing.T) {
	m, _ := problem(600, 1)
	g, levels := grow(t, m, Depthwise, Limits{Depth: 4, MinRows: 7, MinHessian: 5, L2: 1})
	require.Len(t, levels, 5)
	for _, n := range slices.Concat(levels[:4]...) {
		require.InDelta(t, bestByHand(g, m, n), n.split.gain, 1e-6)
		if n.left != nil {
			cut := g.table.columns[n.split.column].cuts[n.split.bin-1]
			require.InDelta(t, n.split.gain, gainByHand(g, m, n.rows, int(n.split.column), cut), 1e-6)
		}
	}
}

func TestLeafwiseSpendsItsLeavesOnTheBestGains(t *testing.T) {
	m, _ := problem(600, 1)
	_, levels := grow(t, m, Leafwise, Limits{Leaves: 9, MinRows: 5})
	nodes := slices.Concat(levels...)
	require.Len(t, nodes, 2*9-1)

	_, deeper := grow(t, m, Leafwise, Limits{Leaves: 10, MinRows: 5})
	gained := func(nodes []*node) (sum, bestLeft float64) {
		for _, n := range nodes {
			if n.left != nil {
				sum += n.split.gain
			} else {
				bestLeft = max(bestLeft, n.split.gain)
			}
		}
		return sum, bestLeft
	}
	before, bestLeft := gained(nodes)
	after, _ := gained(slices.Concat(deeper...))
	assert.InDelta(t, bestLeft, after-before, 1e-9)
}

func TestSymmetricAsksTheBestQuestionOfAWholeLevel(t *testing.T) {
	m, _ := problem(600, 1)
	g, levels := grow(t, m, Symmetric, Limits{Depth: 3, MinRows: 1, L2: 3})
	require.Len(t, levels, 4)
	for _, level := range levels[:3] {
		for _, n := range level {
			assert.Equal(t, level[0].split, n.split)
		}
		assert.InDelta(t, bestByHand(g, m, level...), level[0].split.gain, 1e-6)
	}
}

func TestCutsDivideValuesEvenly(t *testing.T) {
	postings := func(values ...float32) (all []vector.Posting) {
		for _, value := range values {
			all = append(all, vector.Posting{Value: value})
		}
		return all
	}
	assert.Equal(t, []float32{2.5, 4.5, 6.5}, quantileCuts(postings(8, 7, 6, 5, 4, 3, 2, 1), 4))
	assert.Equal(t, []float32{0.5, 1.5}, quantileCuts(postings(0, 1, 2, 2, 2, 2, 2, 2, 2), 3))
	assert.Empty(t, quantileCuts(postings(3, 3, 3), 4))
	odd := math.Nextafter32(1, 2)
	assert.Equal(t, []float32{odd}, quantileCuts(postings(odd, math.Nextafter32(odd, 2)), 4))
}

func accuracy(e *tree.Ensemble, m *vector.Matrix, labels []bool) float64 {
	score, right := e.NewScorer(m.Shape), 0
	for i, label := range labels {
		if (score(m.Row(i)) > 0.5) == label {
			right++
		}
	}
	return float64(right) / float64(len(labels))
}

func TestEnsemblesLearnAlikeOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	m, labels := problem(1500, 1)
	fresh, freshLabels := problem(500, 2)
	limits := Limits{Depth: 3, Leaves: 6, MinRows: 1, L2: 1}
	for name, train := range map[string]func() (*tree.Ensemble, error){
		"forest":    func() (*tree.Ensemble, error) { return Forest{Trees: 15, MinRows: 1}.Train(t.Context(), m, labels) },
		"depthwise": func() (*tree.Ensemble, error) { return quick(Depthwise, limits).Train(t.Context(), m, labels) },
		"leafwise":  func() (*tree.Ensemble, error) { return quick(Leafwise, limits).Train(t.Context(), m, labels) },
		"symmetric": func() (*tree.Ensemble, error) { return quick(Symmetric, limits).Train(t.Context(), m, labels) },
	} {
		runtime.GOMAXPROCS(1)
		alone, err := train()
		require.NoError(t, err)
		runtime.GOMAXPROCS(3)
		shared, err := train()
		require.NoError(t, err)
		assert.Equal(t, alone, shared, name)
		assert.Greater(t, accuracy(shared, fresh, freshLabels), 0.9, name)
	}
}

func quick(policy Policy, limits Limits) Booster {
	return Booster{Limits: limits, Policy: policy, Trees: 15, LearningRate: 0.3}
}

func TestBoostingKeepsTheTreesUpToTheLowestDevLoss(t *testing.T) {
	m, labels := problem(300, 1)
	b := Booster{Limits: Limits{Depth: 6, MinRows: 1, L2: 1}, Policy: Depthwise, Trees: 200, LearningRate: 0.5, Patience: 4}
	b.Dev, b.DevLabels = problem(300, 2)
	grown := 0
	b.Progress = func(done int, _ float64) { grown = done }
	e, err := b.Train(t.Context(), m, labels)
	require.NoError(t, err)
	assert.Less(t, grown, b.Trees)
	assert.Len(t, e.Trees, grown-b.Patience)
}

func TestADivergingLossIsAnError(t *testing.T) {
	m, labels := problem(300, 1)
	b := quick(Leafwise, Limits{Leaves: 8, MinRows: 5})
	b.LearningRate = 50
	_, err := b.Train(t.Context(), m, labels)
	assert.ErrorContains(t, err, "diverged")
}
