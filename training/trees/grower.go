// Package trees trains forests and boosters. They share one binner and one
// histogram splitter; a Policy decides the order and shape of growth.
package trees

import (
	"math/rand/v2"
	"sync"

	"github.com/deadpan/deadpan/internal/model/tree"
)

// sharedWork is the size of histogram from which shards get their own goroutines.
const sharedWork = 4096

type node struct {
	rows       []int32 // ascending
	sum        cell
	depth      int
	histograms []histogram // one for each shard; nil once the node cannot split
	split      split
	left       *node
	right      *node
}

// grower builds one tree at a time, reusing its memory.
type grower struct {
	table   *table
	limits  Limits
	targets []target

	// A forest searches a random sample of the columns, in a single shard.
	random  *rand.Rand
	sample  int
	untried []run

	tallies []tally
	found   []split // one for each shard
	spare   []int32
	unused  [][]histogram
}

func newGrower(t *table, limits Limits) *grower {
	g := &grower{
		table: t, limits: limits, targets: make([]target, t.rows),
		found: make([]split, len(t.shards)), spare: make([]int32, t.rows),
	}
	for _, s := range t.shards {
		g.tallies = append(g.tallies, make(tally, len(s.layout.cells)))
	}
	return g
}

// eachShard runs step for every shard, side by side if size is worth it.
func (g *grower) eachShard(size int, step func(shard int)) {
	var others sync.WaitGroup
	for shard := 1; shard < len(g.tallies); shard++ {
		if size < sharedWork {
			step(shard)
		} else {
			others.Go(func() { step(shard) })
		}
	}
	step(0)
	others.Wait()
}

// search returns the best of every shard's best split.
func (g *grower) search(size int, inShard func(shard int) split) (best split) {
	g.eachShard(size, func(shard int) { g.found[shard] = inShard(shard) })
	for _, s := range g.found {
		best.keepBetter(s)
	}
	return best
}

// chooseSplit gives n its own best split, and reports whether there is one.
func (g *grower) chooseSplit(n *node) bool {
	if n.histograms != nil {
		n.split = g.search(len(n.histograms[0].cells), func(shard int) split { return g.bestSplit(&n.histograms[shard], &n.sum) })
	}
	if n.split.bin == 0 {
		g.close(n)
	}
	return n.split.bin > 0
}

func (g *grower) newNode(rows []int32, depth int) *node {
	n := &node{rows: rows, depth: depth, sum: cell{rows: int32(len(rows))}}
	for _, row := range rows {
		n.sum.gradient += g.targets[row].gradient
		n.sum.hessian += g.targets[row].hessian
	}
	return n
}

func (g *grower) canSplit(n *node) bool {
	l := &g.limits
	oneClass := g.random != nil && (n.sum.gradient == 0 || n.sum.gradient == -n.sum.hessian)
	return !oneClass && (l.Depth == 0 || n.depth < l.Depth) && len(n.rows) >= 2*l.MinRows && n.sum.hessian >= 2*l.MinHessian
}

func (g *grower) newHistograms() []histogram {
	last := len(g.unused) - 1
	if last < 0 {
		return make([]histogram, len(g.tallies))
	}
	histograms := g.unused[last]
	g.unused = g.unused[:last]
	return histograms
}

// close takes back the histograms of a node that will split no more.
func (g *grower) close(n *node) {
	if n.histograms != nil {
		g.unused, n.histograms = append(g.unused, n.histograms), nil
	}
}

func (g *grower) newRoot(rows []int32) *node {
	root := g.newNode(rows, 0)
	root.histograms = g.newHistograms()
	g.eachShard(len(g.table.shards[0].slots), func(shard int) {
		s, t := &g.table.shards[shard], g.tallies[shard]
		root.histograms[shard].gather(t, &s.layout, t.count(s, rows, g.targets), &g.limits)
		clear(t)
	})
	return root
}

// divide applies n.split and returns the children, the one with fewer rows
// first. Only that one is counted: the other's histogram is what is left of n's.
// Where all rows go one way, n stays a leaf and the results are nil.
func (g *grower) divide(n *node) (small, large *node) {
	below := g.table.columns[n.split.column].partition(n.rows, g.spare, n.split.bin)
	if below == 0 || below == len(n.rows) {
		return nil, nil
	}
	n.left, n.right = g.newNode(n.rows[:below], n.depth+1), g.newNode(n.rows[below:], n.depth+1)
	if small, large = n.left, n.right; len(small.rows) > len(large.rows) {
		small, large = large, small
	}
	needSmall, needLarge := g.canSplit(small), g.canSplit(large)
	if needSmall {
		small.histograms = g.newHistograms()
	}
	if needSmall || needLarge {
		g.eachShard(len(n.histograms[0].cells), func(shard int) {
			s, t, parent := &g.table.shards[shard], g.tallies[shard], &n.histograms[shard]
			counted := t.count(s, small.rows, g.targets)
			if needSmall {
				small.histograms[shard].gather(t, parent, counted, &g.limits)
			}
			if needLarge {
				parent.subtract(t, &g.limits)
			}
			t.reset(s, small.rows, counted)
		})
	}
	if needLarge {
		large.histograms, n.histograms = n.histograms, nil
	}
	g.close(n)
	return small, large
}

// flatten appends the tree under n. Leaves get scale times their Newton step,
// which is also added to their rows' sums, if any are given.
func (g *grower) flatten(nodes tree.Tree, n *node, scale float64, sums []float64) tree.Tree {
	if n.left == nil {
		g.close(n)
		value := float32(scale * g.limits.value(&n.sum))
		if sums != nil {
			for _, row := range n.rows {
				sums[row] += float64(value)
			}
		}
		return append(nodes, tree.Node{Value: value})
	}
	at := len(nodes)
	nodes = append(nodes, tree.Node{Column: n.split.column, Value: g.table.columns[n.split.column].cuts[n.split.bin-1]})
	nodes = g.flatten(nodes, n.left, scale, sums)
	nodes[at].Right = int32(len(nodes))
	return g.flatten(nodes, n.right, scale, sums)
}
