package trees

import "math/rand/v2"

// Limits bound a tree.
type Limits struct {
	Depth      int     // 0 for no limit
	Leaves     int     // read by Leafwise alone
	MinRows    int     // in a leaf; at least 1
	MinHessian float64 // in a leaf
	L2         float64 // penalty on the square of a leaf's value
}

// minGain keeps rounding errors from passing for gains.
const minGain = 1e-7

func (l *Limits) allows(leaf *cell) bool {
	return int(leaf.rows) >= l.MinRows && leaf.hessian >= l.MinHessian
}

// value is the Newton step of a leaf.
func (l *Limits) value(leaf *cell) float64 { return -leaf.gradient / (leaf.hessian + l.L2) }

// worth is twice the loss that a leaf's value removes.
func (l *Limits) worth(leaf *cell) float64 { return -leaf.gradient * l.value(leaf) }

// splitWorth is the worth of two leaves, as a fraction so that a search need not divide.
func (l *Limits) splitWorth(whole, right *cell) (numerator, denominator float64) {
	leftGradient, leftWeight, rightWeight := whole.gradient-right.gradient, whole.hessian-right.hessian+l.L2, right.hessian+l.L2
	return leftGradient*leftGradient*rightWeight + right.gradient*right.gradient*leftWeight, leftWeight * rightWeight
}

// split sends the rows whose column is in bin or above to the right. Bin 0 is no split.
type split struct {
	gain   float64
	column int32
	bin    uint8
}

// keepBetter breaks ties by column, so that the order of the search, and hence
// the number of cores, does not shape the tree.
func (s *split) keepBetter(other split) {
	if other.bin > 0 && (other.gain > s.gain || other.gain == s.gain && other.column < s.column) {
		*s = other
	}
}

// bestInColumn finds the best split of one column for the node that whole sums.
func (g *grower) bestInColumn(h *histogram, r run, whole *cell, unsplit float64) split {
	l := &g.limits
	cells := h.cells[r.start:r.end]
	maxRows, maxHessian := whole.rows-int32(l.MinRows), whole.hessian-l.MinHessian
	best, bestWorth := -1, unsplit+minGain
	var right cell
	for i := range cells {
		if right.add(&cells[i]); right.rows > maxRows || right.hessian > maxHessian {
			break
		}
		if numerator, denominator := l.splitWorth(whole, &right); numerator > bestWorth*denominator && l.allows(&right) {
			best, bestWorth = i, numerator/denominator
		}
	}
	if best < 0 {
		return split{}
	}
	// Cut in the middle of the bins that this node leaves empty.
	col := &g.table.columns[r.column]
	high, low := col.bin(cells[best].slot), uint8(0)
	if best+1 < len(cells) {
		low = col.bin(cells[best+1].slot)
	} else if col.byRow == nil {
		high = 1 // any value at all is more like these rows than their absence is
	}
	return split{bestWorth - unsplit, r.column, high - (high-low-1)/2}
}

func (g *grower) bestSplit(h *histogram, whole *cell) (best split) {
	unsplit := g.limits.worth(whole)
	if g.random != nil {
		return g.bestOfSample(h, whole, unsplit, g.random)
	}
	for _, r := range h.runs {
		best.keepBetter(g.bestInColumn(h, r, whole, unsplit))
	}
	return best
}

// bestOfSample tries g.sample columns drawn from all, and more until one splits.
func (g *grower) bestOfSample(h *histogram, whole *cell, unsplit float64, random *rand.Rand) (best split) {
	g.untried = append(g.untried[:0], h.runs...)
	for drawn := 0; len(g.untried) > 0 && (drawn < g.sample || best.bin == 0); drawn++ {
		among := len(g.untried)
		if drawn < g.sample {
			among = len(g.table.columns) - drawn // those that h lacks use up draws too
		}
		if i := random.IntN(among); i < len(g.untried) {
			best.keepBetter(g.bestInColumn(h, g.untried[i], whole, unsplit))
			last := len(g.untried) - 1
			g.untried[i], g.untried = g.untried[last], g.untried[:last]
		}
	}
	return best
}

// bestShared finds the one split in a shard that gains most over all of nodes.
func (g *grower) bestShared(nodes []*node, shard int) (best split) {
	// A node's gain changes only at the bins that it has, so steps holds those
	// changes, and a running sum gives the gain at every bin.
	steps, l := g.tallies[shard], &g.limits
	for _, n := range nodes {
		h, unsplit := &n.histograms[shard], l.worth(&n.sum)
		for _, r := range h.runs {
			var right cell
			previous := unsplit
			for i := r.start; i < r.end; i++ {
				right.add(&h.cells[i])
				numerator, denominator := l.splitWorth(&n.sum, &right)
				worth := numerator / denominator
				steps[h.cells[i].slot].gradient += worth - previous
				previous = worth
			}
		}
	}
	for _, r := range g.table.shards[shard].layout.runs {
		gain := 0.0
		for slot := r.start; slot < r.end; slot++ {
			if gain += steps[slot].gradient; gain > minGain && gain >= best.gain {
				best.keepBetter(split{gain, r.column, g.table.columns[r.column].bin(uint32(slot))})
			}
		}
	}
	clear(steps)
	return best
}
