package rule

import (
	"math"
	"slices"

	"github.com/deadpan/deadpan/internal/feature"
	"github.com/deadpan/deadpan/internal/kernel"
	"github.com/deadpan/deadpan/internal/vector"
)

// Clusters is an inverted file over the entries' vectors, all of length one. A
// look-up searches only the clusters whose centres are nearest.
type Clusters struct {
	Vectors []float32 // of the entries, which are in order of cluster
	Centres []float32
	Ends    []int32 // the entry at which each cluster ends
}

// Direction sets out to the mean of the words' vectors, at length one. It
// reports false where no word has a vector.
func Direction(out []float32, vectors *feature.WordVectors, words []uint64) bool {
	clear(out)
	for _, word := range words {
		vectors.Add(out, word)
	}
	return Normalise(out)
}

// Normalise scales v to length one, unless it has no length.
func Normalise(v []float32) bool {
	length := float32(math.Sqrt(float64(kernel.Dot(v, v))))
	if length == 0 {
		return false
	}
	for i := range v {
		v[i] /= length
	}
	return true
}

type clusterSearch struct {
	query, cosines []float32
	counting       []int32 // 0, 1, 2 and so on
	nearest        []int
}

func (s *clusterSearch) search(c *Clusters, vectors *feature.WordVectors, words []uint64, probes int, found func(entry int, closeness float32)) {
	dim := vectors.Dim
	if s.query = slices.Grow(s.query[:0], dim)[:dim]; !Direction(s.query, vectors, words) {
		return
	}
	away := s.measure(c.Centres)
	for i := range away {
		away[i] = -away[i]
	}
	s.nearest = vector.Smallest(s.nearest, away, probes)
	var best float32
	for _, cluster := range s.nearest {
		start := 0
		if cluster > 0 {
			start = int(c.Ends[cluster-1])
		}
		for i, cosine := range s.measure(c.Vectors[start*dim : int(c.Ends[cluster])*dim]) {
			if cosine >= best {
				best = cosine
				found(start+i, cosine)
			}
		}
	}
}

// measure returns the query's cosine with each of rows.
func (s *clusterSearch) measure(rows []float32) []float32 {
	n := len(rows) / len(s.query)
	for len(s.counting) < n {
		s.counting, s.cosines = append(s.counting, int32(len(s.counting))), append(s.cosines, 0)
	}
	kernel.DotRows(s.query, rows, len(s.query), s.counting[:n], s.cosines[:n])
	return s.cosines[:n]
}
