package jsonscan

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/deadpan/deadpan/internal/property"
)

func TestPathsFindTheirValues(t *testing.T) {
	const data = `{"_id":0, "Created At":"now", "user":{"screenName":"ana","n":[1]}, "user_id":7, "langs":["en","ta"],
		"refs":[{"id":1,"type":"quoted"},{"type":"replied_to","id":2}], "t\u0065xt":null, "TEXT":"hi", "text":"later"}`
	for path, want := range map[string]string{
		"created_at": `"now"`, "user.screen_name": `"ana"`, "user.id": "7", "langs.1": `"ta"`, "user.n": "[1]",
		"refs[replied_to].id": "2", "refs[retweeted].id": "", "text": `"hi"`, "id": "", "_id": "0",
	} {
		var paths Paths
		var found Found
		slot := paths.Add(path)
		length, err := paths.Scan([]byte(data), &found)
		require.NoError(t, err)
		assert.Equal(t, len(data), length)
		assert.Equal(t, want, string(found.Get(slot)), path)
	}
}

func TestEveryCutOfAValueIsCalledCutOff(t *testing.T) {
	const data = `{"a":[1.5e-3,true,null,"\u00e9\n"],"b":{}}`
	for i := range len(data) {
		_, err := Skip([]byte(data[:i]))
		assert.ErrorIs(t, err, ErrCutOff, data[:i])
	}
}

func TestNestingHasALimit(t *testing.T) {
	nested := func(depth int) []byte { return []byte(strings.Repeat("[", depth) + strings.Repeat("]", depth)) }
	_, err := Skip(nested(MaxDepth))
	require.NoError(t, err)
	_, err = Skip(nested(MaxDepth + 1))
	assert.ErrorContains(t, err, "nested deeper")
}

func TestStringsAgreeWithTheStandardLibrary(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		var read string
		require.NoError(t, json.Unmarshal(AppendString(nil, text), &read))
		assert.Equal(t, text, read)
		written, _ := json.Marshal(text)
		assert.Equal(t, text, string(Value(written).Text(new([]byte))))
	})
	assert.Equal(t, "🙃 \uFFFD!", string(Value(`"\ud83d\ude43 \ud83d!"`).Text(new([]byte))))
}
