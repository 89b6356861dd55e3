package trees

import (
	"cmp"
	"slices"
)

// Policy grows a tree from its root.
type Policy func(g *grower, root *node)

// Depthwise splits every node that gains, down to the greatest depth, as XGBoost
// and random forests do.
func Depthwise(g *grower, n *node) {
	// Finishing the smaller child first keeps few histograms alive.
	for n != nil && g.chooseSplit(n) {
		var small *node
		small, n = g.divide(n)
		Depthwise(g, small)
	}
}

// Leafwise always splits the leaf that gains most, as LightGBM does.
func Leafwise(g *grower, root *node) {
	var open []*node
	consider := func(n *node) {
		if g.chooseSplit(n) {
			open = append(open, n)
		}
	}
	consider(root)
	for leaves := 1; leaves < g.limits.Leaves && len(open) > 0; leaves++ {
		best := slices.MaxFunc(open, func(a, b *node) int { return cmp.Compare(a.split.gain, b.split.gain) })
		open = slices.DeleteFunc(open, func(n *node) bool { return n == best })
		small, large := g.divide(best)
		consider(small)
		consider(large)
	}
}

// Symmetric asks one question of all the nodes of a level, as CatBoost does.
// It needs a Depth and an L2 above zero, and leaves of any size.
func Symmetric(g *grower, root *node) {
	level := []*node{root}
	for range g.limits.Depth {
		shared := g.search(len(g.tallies[0]), func(shard int) split { return g.bestShared(level, shard) })
		if shared.bin == 0 {
			return
		}
		var next []*node
		for _, n := range level {
			n.split = shared
			if small, large := g.divide(n); small == nil {
				n.depth++
				next = append(next, n)
			} else {
				next = append(next, small, large)
			}
		}
		level = slices.DeleteFunc(next, func(n *node) bool { return n.histograms == nil })
	}
}
