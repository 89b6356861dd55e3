package main

import (
	"bufio"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/detector"
)

func TestClassifyTakesArgumentsOrLinesAlike(t *testing.T) {
	texts := []string{"Adore cold showers #sarcasm", "", `{"text":"as typed"}`, "id,text"}
	arguments := parseRecords(t, deadpan(t, "", append([]string{"classify"}, texts...)...).stdout)
	lines := parseRecords(t, deadpan(t, strings.Join(texts, "\r\n"), "classify").stdout)
	require.Len(t, lines, len(texts))
	for i, text := range texts {
		assert.Equal(t, text, lines[i]["text"])
		assert.Equal(t, arguments[i].pick("text", "label", "score"), lines[i].pick("text", "label", "score"))
	}
	assert.Equal(t, []any{"argument:1", "sarcastic"}, arguments[0].pick("id", "label"))

	result := deadpan(t, "fine\ncaf\xe9\n", "classify")
	assert.Equal(t, exitPartial, result.status)
	assert.Regexp(t, "stdin:2: .*--encoding", result.stderr)
}

func TestClassifyAnswersEachLineOfAPipe(t *testing.T) {
	stdin, questions := io.Pipe()
	answers, stdout := io.Pipe()
	status := make(chan int)
	go func() { status <- execute(t.Context(), []string{"classify"}, stdin, stdout, io.Discard) }()
	lines := bufio.NewScanner(answers)
	for _, text := range []string{"", "one", "two"} {
		_, err := io.WriteString(questions, text+"\n")
		require.NoError(t, err)
		require.True(t, lines.Scan())
		assert.Equal(t, text, parseRecords(t, lines.Text())[0]["text"])
	}
	require.NoError(t, questions.Close())
	assert.Zero(t, <-status)
}

func TestTheTableHighlightsEvidenceAndDisarmsPosts(t *testing.T) {
	result := deadpan(t, "", "classify", "--json=false", "--explain", "Adore \x1b[2Jcold\u009b\r\u202e showers #sarcasm")
	assert.Regexp(t, `^LABEL +SCORE +BY +ROUTE +POST\nsarcastic +0\.\d{3} +hashtag +\w+ +Adore  \[2Jcold    showers #sarcasm\n`, result.stdout)
	assert.NotRegexp(t, "[\x1b\u009b\r\u202e]", result.stdout)

	evidence := []detector.Evidence{{Start: 2, End: 6, Weight: 2}, {Start: 5, End: 99, Weight: -1}}
	assert.Equal(t, "🙃 "+styleTowards+"love"+styleEnd+styleAgainst+" it"+styleEnd, (&recordTable{colour: true}).highlighted("🙃 love\ait", evidence))
}
