package tokenize

import (
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/deadpan/deadpan/internal/sharedtest"
)

// TestTwitterConformance runs the extraction cases of twitter/twitter-text.
func TestTwitterConformance(t *testing.T) {
	data, err := os.ReadFile(sharedtest.Path(t, "formats", "twitter_text", "extract.yml"))
	require.NoError(t, err)
	var suite struct {
		Tests map[string][]struct {
			Description, Text string
			Expected          any
		}
	}
	require.NoError(t, yaml.Unmarshal(data, &suite))

	for section, kind := range map[string]Kind{
		"mentions": Mention, "mentions_with_indices": Mention,
		"hashtags": Hashtag, "hashtags_from_astral": Hashtag, "hashtags_with_indices": Hashtag,
	} {
		require.NotEmpty(t, suite.Tests[section], section)
		for _, c := range suite.Tests[section] {
			doc, found := Parse(c.Text), []any{}
			for i, token := range doc.Tokens {
				if token.Kind != kind {
					continue
				}
				name := string([]rune(doc.Raw(i))[1:])
				if !strings.HasSuffix(section, "_with_indices") {
					found = append(found, name)
					continue
				}
				key := map[Kind]string{Mention: "screen_name", Hashtag: "hashtag"}[kind]
				indices := []any{utf8.RuneCountInString(c.Text[:token.Start]), utf8.RuneCountInString(c.Text[:token.End])}
				found = append(found, map[string]any{key: name, "indices": indices})
			}
			assert.Equal(t, c.Expected, found, c.Description)
		}
	}

	require.NotEmpty(t, suite.Tests["urls"])
	for _, c := range suite.Tests["urls"] {
		doc := Parse(c.Text)
		var links []string
		for i, token := range doc.Tokens {
			if token.Kind == Link {
				links = append(links, doc.Raw(i))
			}
		}
		for _, link := range c.Expected.([]any) {
			if hasPrefixFold(link.(string), "http") {
				assert.Contains(t, links, link, c.Description)
			}
		}
	}
}
