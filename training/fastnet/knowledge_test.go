package fastnet

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/magnitude"
	"github.com/deadpan/deadpan/internal/tokenize"
)

// A new row or cue must not take over another row's clause and reverse it.
func TestEveryClauseIsJudgedAsItsRowSays(t *testing.T) {
	table, err := magnitude.Parse(knowledge())
	require.NoError(t, err)
	reader, random := table.NewReader(), rand.New(rand.NewPCG(1, 2))
	for i := range table.Topics {
		topic := &table.Topics[i]
		for _, clause := range topic.Clauses {
			var goodness []float64
			var read string
			for _, good := range []bool{false, true} {
				text := strings.Replace(clause, "{}", spell(drawValue(topic, good, random), topic.Unit), 1)
				if readings := reader.Read(tokenize.Parse(text)); assert.Len(t, readings, 1, text) {
					goodness, read = append(goodness, readings[0].Goodness), read+text+" ("+readings[0].Topic.Name+") "
				}
			}
			assert.True(t, len(goodness) == 2 && goodness[0] < 0 && goodness[1] > 0, "%s: %s%.2f", topic.Name, read, goodness)
		}
	}
}

func TestPairsDifferOnlyInTheirNumber(t *testing.T) {
	table, err := magnitude.Parse(knowledge())
	require.NoError(t, err)
	lessons := appendPairs(nil, table, 200, rand.New(rand.NewPCG(1, 2)))
	require.Len(t, lessons, 200)
	for i := 0; i < len(lessons); i += 2 {
		bad, good := lessons[i].doc, lessons[i+1].doc
		assert.Equal(t, bad.Text[:bad.Quantities[0].Start], good.Text[:good.Quantities[0].Start])
		assert.NotEqual(t, lessons[i].target, lessons[i+1].target)
	}
}
