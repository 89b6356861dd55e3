package classical

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/model/rule"
	"github.com/deadpan/deadpan/internal/vector"
)

const clusterRounds = 6

// cluster groups some rows of length one by spherical k-means, and sorts
// members into the order of the clusters.
func cluster(ctx context.Context, rows *vector.Matrix, members []int, seed uint64) (*rule.Clusters, error) {
	count, dim := int(math.Sqrt(float64(len(members)))), rows.Dense
	var centres []float32
	for _, i := range rand.New(rand.NewPCG(seed, 0xc105)).Perm(len(members))[:count] {
		centres = append(centres, rows.Row(members[i]).Dense...)
	}
	home, distances := make([]int, rows.Len()), make([]float32, count)
	for round := range clusterRounds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if round > 0 {
			clear(centres)
			for _, i := range members {
				kernel.Axpy(1, rows.Row(i).Dense, centres[home[i]*dim:][:dim])
			}
			for centre := range slices.Chunk(centres, dim) {
				rule.Normalise(centre)
			}
		}
		index := vector.NewIndex(vector.FromDense(centres, dim))
		for _, i := range members {
			index.Distances(distances, rows.Row(i))
			home[i] = slices.Index(distances, slices.Min(distances))
		}
	}

	slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(home[a], home[b]) })
	c := new(rule.Clusters)
	for place, i := range members {
		c.Vectors = append(c.Vectors, rows.Row(i).Dense...)
		if place+1 == len(members) || home[members[place+1]] != home[i] {
			c.Centres, c.Ends = append(c.Centres, centres[home[i]*dim:][:dim]...), append(c.Ends, int32(place+1))
		}
	}
	return c, nil
}
