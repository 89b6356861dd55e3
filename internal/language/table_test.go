package language

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/deadpan/deadpan/internal/property"
	"github.com/deadpan/deadpan/internal/tokenize"
)

func TestLanesAddLikeScores(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		score := rapid.SampledFrom([]int{-MaxScore, -1, 0, 1, MaxScore})
		word := Scores{0, score.Draw(t, "tamil"), score.Draw(t, "malayalam"), score.Draw(t, "other")}
		times := rapid.IntRange(0, tokensPerSum*FullWeight).Draw(t, "times")
		slot := pack(word) | rapid.Uint64().Draw(t, "check")<<checkShift
		var got, want Scores
		got.add(slot*uint64(times), 1)
		for l := range want {
			want[l] = word[l] * times
		}
		require.Equal(t, want, got)
	})
}

func TestLimitKeepsDifferences(t *testing.T) {
	assert.Equal(t, Scores{0, 77, 127, -127}, Scores{0, 250, 300, 10}.limited())
	assert.Equal(t, Scores{0, 5, -127, 127}, Scores{0, 5, -300, 127}.limited())
}

func TestFullBucketRefusesWord(t *testing.T) {
	table := NewTable(Scores{})
	for i := range uint64(bucketSize + 1) {
		hash := i<<60 | 7
		assert.Equal(t, i < bucketSize, table.AddWord(hash, Scores{}))
		assert.Equal(t, i < bucketSize, isKnown(table.words.find(hash)))
	}
}

// closeCalls returns a saved and loaded table whose words are near a border.
func closeCalls(t *testing.T) *Table {
	t.Helper()
	table := NewTable(Scores{})
	for word, scores := range map[string]Scores{
		"tamilish":   {Tamil: -Nat, Malayalam: -9 * Nat, Other: -9 * Nat},
		"foreignish": {Tamil: -9 * Nat, Malayalam: -9 * Nat, Other: -Nat},
		"foreign":    {Other: Nat / 4},
		"either":     {Tamil: 5 * Nat, Malayalam: 4 * Nat, Other: 4 * Nat},
	} {
		require.True(t, table.AddWord(tokenize.Hash(word), scores))
	}
	data, err := table.File(1).Bytes()
	require.NoError(t, err)
	table, err = Load(data)
	require.NoError(t, err)
	return table
}

func TestHintTipsCloseCalls(t *testing.T) {
	table := closeCalls(t)
	for _, c := range []struct {
		text, hint string
		want       Language
	}{
		{"tamilish", "", English},
		{"tamilish", "ta", Tamil},
		{"tamilish", "ml", English},
		{"tamilish", "in", English},
		{"foreignish", "es", Other},
		{"foreignish", "zxx", English},
		{"foreign foreign foreign", "", Other},
		{"foreign foreign foreign", "en", English},
		{"either", "", Tamil},
		{"either", "ml", Malayalam},
		{"either", "in", Tamil},
	} {
		assert.Equal(t, c.want, table.Identify(tokenize.Parse(c.text), c.hint), "%q with hint %q", c.text, c.hint)
	}
}

func TestLoadRefusesOtherFiles(t *testing.T) {
	file := NewTable(Scores{}).File(1)
	file.Preprocessing++
	data, err := file.Bytes()
	require.NoError(t, err)
	_, err = Load(data)
	require.ErrorContains(t, err, "parser version")
	_, err = Load(bundledFile[:len(bundledFile)/2])
	require.ErrorContains(t, err, "cut short")
}

func TestBundledTableIsSmall(t *testing.T) {
	assert.Less(t, len(bundledFile), 2_000_000)
}
