package payload

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func decode(t *testing.T, options Options, value string) []Post {
	t.Helper()
	posts, err := NewDecoder(options).Decode(nil, []byte(value))
	require.NoError(t, err, value)
	for i := range posts {
		posts[i].CreatedAt = posts[i].CreatedAt.UTC()
	}
	return posts
}

var march5 = time.Date(2019, 3, 5, 8, 0, 0, 0, time.UTC)

const blueskyPost = "at://did:plc:a/app.bsky.feed.post/"

var shapeCases = map[string]struct {
	value string
	want  Post
}{
	"plain text":           {"[sighs] {great} day\r\n", Post{Text: "[sighs] {great} day"}},
	"bare object":          {`{"id":1800000000000000001,"text":"first","source":"mine","label":true}`, Post{ID: "1800000000000000001", Text: "first", Origin: "mine", Label: "true"}},
	"object in a string":   {`"{\"id\":\"1\",\"text\":\"x\"}"`, Post{ID: "1", Text: "x"}},
	"null text":            {`{"id":"1","text":NaN}`, Post{ID: "1"}},
	"post with a data key": {`{"text":"x","data":{"text":"y"},"limit":{"track":1}}`, Post{Text: "x"}},
	"v1.1": {
		`{"id":100,"id_str":"101","created_at":"Tue Mar 05 08:00:00 +0000 2019","lang":"en","source":"<a>web</a>","truncated":true,"text":"cut…",
		"extended_tweet":{"full_text":"whole"},"user":{"id_str":"7","screen_name":"ana"},"in_reply_to_status_id_str":"99",
		"quoted_status":{"id_str":"98","text":"theirs"},"edit_history":{"initial_tweet_id":"97"}}`,
		Post{ID: "101", Platform: twitter, CreatedAt: march5, Lang: "en", AuthorID: "7", Author: "ana", ReplyTo: "99", QuoteOf: "98", EditOf: "97", Text: "whole"},
	},
	"v1.1 cut short": {`{"id_str":"101","truncated":true,"text":"cut…"}`, Post{ID: "101", Platform: twitter, Text: "cut…", Truncated: true}},
	"v1.1 retweet": {
		`{"id_str":"202","text":"RT @shop: cut…","user":{"screen_name":"ana"},"retweeted_status":{"id_str":"201","truncated":true,"text":"cut…",
		"extended_tweet":{"full_text":"whole"},"user":{"screen_name":"shop"}}}`,
		Post{ID: "202", Platform: twitter, Author: "ana", RetweetOf: "201", Retweet: true, Text: "whole"},
	},
	"typed retweet": {`{"id_str":"1","text":"RT @shop: yes"}`, Post{ID: "1", Platform: twitter, Retweet: true, Text: "RT @shop: yes"}},
	"v2 with includes": {
		`{"data":{"id":"3","text":"RT @shop: cut…","author_id":"7","referenced_tweets":[{"type":"retweeted","id":"2"}],"edit_history_tweet_ids":["3"]},
		"includes":{"users":[{"id":"8","username":"shop"},{"id":"7","username":"ana"}],"tweets":[{"id":"2","text":"cut…","note_tweet":{"text":"whole"}}]}}`,
		Post{ID: "3", Platform: twitter, AuthorID: "7", Author: "ana", RetweetOf: "2", Retweet: true, Text: "whole"},
	},
	"v2 without the original": {
		`{"data":[{"id":"3","text":"RT @shop: cut…","referenced_tweets":[{"type":"retweeted","id":"2"}]}]}`,
		Post{ID: "3", Platform: twitter, RetweetOf: "2", Retweet: true, Truncated: true, Text: "cut…"},
	},
	"v2 note and edit": {
		`{"data":{"id":"3","text":"cut…","note_tweet":{"text":"whole"},"edit_history_tweet_ids":["1","3"],
		"referenced_tweets":[{"type":"quoted","id":"4"},{"type":"replied_to","id":"5"}]}}`,
		Post{ID: "3", Platform: twitter, EditOf: "1", QuoteOf: "4", ReplyTo: "5", Text: "whole"},
	},
	"v2 long post without its note": {
		`{"data":{"id":"3","text":"` + strings.Repeat("word ", 55) + `… https://t.co/a"}}`,
		Post{ID: "3", Platform: twitter, Truncated: true, Text: strings.Repeat("word ", 55) + "… https://t.co/a"},
	},
	"GNIP": {
		`{"id":"tag:search.twitter.com,2005:5","verb":"share","postedTime":"2019-03-05T08:00:00.000Z","body":"RT @shop: cut…",
		"actor":{"id":"id:twitter.com:7","preferredUsername":"ana"},"inReplyTo":{"link":"http://twitter.com/a/statuses/3"},
		"object":{"id":"tag:search.twitter.com,2005:4","verb":"post","body":"cut…","long_object":{"body":"whole"}}}`,
		Post{ID: "5", Platform: twitter, CreatedAt: march5, AuthorID: "7", Author: "ana", ReplyTo: "3", RetweetOf: "4", Retweet: true, Text: "whole"},
	},
	"GNIP long form alone": {`{"id":"tag:search.twitter.com,2005:5","body":"cut…","long_object":{"body":"whole"}}`, Post{ID: "5", Platform: twitter, Text: "whole"}},
	"archive retweet":      {`{"tweet":{"id_str":"6","full_text":"RT @shop: yes"}}`, Post{ID: "6", Platform: twitter, Retweet: true, Text: "yes"}},
	"snscrape": {
		`{"id":6,"date":"2019-03-05T09:00:00+01:00","rawContent":"x","conversationId":6,"user":{"id":7,"username":"ana"},"inReplyToTweetId":5,"quotedTweet":{"id":4}}`,
		Post{ID: "6", Platform: twitter, CreatedAt: march5, AuthorID: "7", Author: "ana", ReplyTo: "5", QuoteOf: "4", Text: "x"},
	},
	"Kafka Connect": {
		`{"schema":{},"payload":{"CreatedAt":1551772800000,"Id":6,"Text":"x","InReplyToStatusId":-1,"User":{"Id":7,"ScreenName":"ana"}}}`,
		Post{ID: "6", Platform: twitter, CreatedAt: march5, AuthorID: "7", Author: "ana", Text: "x"},
	},
	"Kafka Connect string": {`{"schema":{"type":"string"},"payload":"just words"}`, Post{Text: "just words"}},
	"Jetstream": {
		`{"did":"did:plc:a","kind":"commit","commit":{"operation":"create","collection":"app.bsky.feed.post","rkey":"1","record":{"text":"a &amp; b","langs":["en"],
		"createdAt":"2019-03-05T08:00:00Z","reply":{"parent":{"uri":"` + blueskyPost + `0"}},"embed":{"record":{"uri":"at://did:plc:a/app.bsky.graph.list/9"}}}}}`,
		Post{ID: blueskyPost + "1", Platform: bluesky, CreatedAt: march5, Lang: "en", AuthorID: "did:plc:a", ReplyTo: blueskyPost + "0", Text: "a &amp; b", Literal: true},
	},
	"Bluesky repost": {
		`{"feed":[{"post":{"uri":"` + blueskyPost + `1","author":{"did":"did:plc:a"},"record":{"text":"x"}},
		"reason":{"uri":"at://did:plc:b/app.bsky.feed.repost/2","by":{"did":"did:plc:b","handle":"b.test"},"indexedAt":"2019-03-05T08:00:00Z"}}]}`,
		Post{
			ID: "at://did:plc:b/app.bsky.feed.repost/2", Platform: bluesky, CreatedAt: march5, AuthorID: "did:plc:b", Author: "b.test",
			RetweetOf: blueskyPost + "1", Retweet: true, Text: "x", Literal: true,
		},
	},
	"Mastodon boost": {
		`{"id":"9","content":"","account":{"id":"7","acct":"ana"},"reblog":{"id":"8","language":"en","account":{"acct":"shop"},
		"content":"<p>a &amp;amp; <a href=\"https://x.test/tags/b\">#<span>b</span></a><br>c</p><p>d</p>"}}`,
		Post{ID: "9", Platform: mastodon, Lang: "en", AuthorID: "7", Author: "ana", RetweetOf: "8", Retweet: true, Text: "a &amp; #b\nc\n\nd", Literal: true},
	},

	"v1.1 deletion":     {`{"delete":{"status":{"id":3,"id_str":"4"}}}`, Post{Kind: KindDeletion, ID: "4"}},
	"v2 deletion":       {`{"data":{"delete":{"tweet":{"id":"4"}}}}`, Post{Kind: KindDeletion, ID: "4"}},
	"GNIP deletion":     {`{"verb":"delete","object":{"id":"tag:search.twitter.com,2005:4"}}`, Post{Kind: KindDeletion, ID: "4"}},
	"Mastodon deletion": {`{"event":"delete","payload":"4"}`, Post{Kind: KindDeletion, ID: "4"}},
	"Jetstream deletion": {
		`{"did":"did:plc:a","kind":"commit","commit":{"operation":"delete","collection":"app.bsky.feed.post","rkey":"1"}}`,
		Post{Kind: KindDeletion, ID: blueskyPost + "1"},
	},
}

func TestShapes(t *testing.T) {
	for name, c := range shapeCases {
		assert.Equal(t, []Post{c.want}, decode(t, Options{}, c.value), name)
	}
}

func TestNoticesAndPrivatePostsAreSkipped(t *testing.T) {
	for _, value := range []string{
		"", " \r\n", "[]", `{"limit":{"track":57}}`, `{"meta":{"result_count":0}}`, `{"statuses":[]}`, `{"errors":[{"title":"operational-disconnect"}]}`,
		`{"did":"did:plc:a","kind":"commit","commit":{"operation":"delete","collection":"app.bsky.feed.like","rkey":"1"}}`,
		`{"id":"1","content":"x","account":{"acct":"a"},"visibility":"direct"}`,
		`{"event":"update","payload":"{\"id\":\"1\",\"content\":\"x\",\"account\":{\"acct\":\"a\"},\"visibility\":\"private\"}"}`,
		`{"id":"2","content":"","account":{"acct":"a"},"reblog":{"id":"1","content":"x","account":{"acct":"a"},"visibility":"private"}}`,
		`{"tweet":{"id_str":"1","full_text":"x","deleted_at":"Tue Mar 05 08:00:00 +0000 2019"}}`, `{"dmConversation":{"messages":[]}}`,
	} {
		assert.Equal(t, []Post{{Kind: KindSkipped}}, decode(t, Options{}, value), value)
	}
}

func TestRejections(t *testing.T) {
	for value, want := range map[string]string{
		`{"order":7,"total":12.5}`: "--text-field", `{"text":42}`: "--text-field", "[1,2]": "--text-field", "null": "--text-field",
		`{"data":{"order":7}}`: "--text-field", `{"event":"purchase"}`: "--text-field",
		`{"id":"2","text":`: "cut off", `{'text': 'secret'}`: "invalid JSON", `{"text":"secret"} secret`: "invalid JSON",
		"secret caf\xe9": "--encoding", "\x08\x01\x12secret": "--encoding", "\x00\x00\x00\x00\x01\x0csecret": "--schema-registry",
		strings.Repeat("a", MaxTextBytes+1):                             "text is longer",
		`{"text":"` + strings.Repeat("a", MaxTextBytes+1) + `"}`:        "text is longer",
		strings.Repeat("a", MaxRecordBytes+1):                           "record is larger",
		`{"text":"x","a":` + strings.Repeat("[", 200):                   "nested deeper",
		strings.Repeat(`{"data":`, 20) + "1" + strings.Repeat("}", 20):  "nested deeper",
		"[" + strings.Repeat(`{"text":""},`, MaxItems) + `{"text":""}]`: "more than the limit",
	} {
		posts, err := NewDecoder(Options{}).Decode(nil, []byte(value))
		require.ErrorContains(t, err, want, "%.60s", value)
		assert.NotContains(t, err.Error(), "secret")
		assert.Empty(t, posts)
	}
}

func TestAPageCannotMultiplyALargeTweet(t *testing.T) {
	const retweet = `{"text":"x","referenced_tweets":[{"type":"retweeted","id":"1"}]}`
	page := `{"data":[` + strings.Repeat(retweet+",", 1000) + retweet + `],"includes":{"tweets":[{"id":"1","text":"` + strings.Repeat("x", MaxTextBytes) + `"}]}}`
	_, err := NewDecoder(Options{}).Decode(nil, []byte(page))
	assert.ErrorIs(t, err, errItems)
}

func TestAPageKeepsItsGoodPosts(t *testing.T) {
	posts := decode(t, Options{}, `{"statuses":[{"order":1},{"text":"a"},{"order":2},{"text":"b"}]}`)
	require.Len(t, posts, 3)
	assert.Equal(t, []string{"a", "b"}, []string{posts[0].Text, posts[1].Text})
	assert.Equal(t, KindRejected, posts[2].Kind)
	assert.ErrorContains(t, posts[2].Problem, "2 items")
}

func TestNamedFieldsReplaceTheKnownOnes(t *testing.T) {
	options := Options{TextField: "m.body", IDField: "key", TimeField: "m.at", LabelField: "gold", IDPrefix: "x:"}
	assert.Equal(t, []Post{{ID: "x:5", Text: "mine", CreatedAt: march5, Label: "1", ReplyTo: "x:4"}},
		decode(t, options, `{"id":1,"text":"other","label":0,"key":5,"gold":1,"reply_to":4,"m":{"body":"mine","at":1551772800}}`))
	assert.Equal(t, "x:4", decode(t, options, `{"delete":{"status":{"id_str":"4"}}}`)[0].ID)
	_, err := NewDecoder(options).Decode(nil, []byte(`{"text":"other"}`))
	assert.Error(t, err)
}

func TestIDsAsToolsSpellThem(t *testing.T) {
	for spelling, want := range map[string]string{
		`" 12 "`: "12", "12.0": "12", `"x12"`: "12", `"12e45"`: "12e45", `"a-1"`: "a-1", `"NA"`: "", `"5.70306E+17"`: "", "1.8e18": "",
	} {
		assert.Equal(t, want, decode(t, Options{}, `{"text":"x","tweet_id":`+spelling+`}`)[0].ID, spelling)
	}
	assert.ErrorIs(t, decode(t, Options{}, `{"text":"x","id":"5,70306E+17"}`)[0].Problem, errRoundedID)
}

func TestKeep(t *testing.T) {
	const value = `{"data": [{"id":"1", "text":"Lovely queue", "m":{"likes":3,"x":NaN}, "echo":"a QUEUE", "quoted_status":{"text":"theirs"}}], "rule":"spring"}`
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{Keep: []string{"m.likes", "rule", "absent", "m.y"}}, `{"m":{"likes":3,"y":null},"rule":"spring","absent":null}`},
		{Options{Keep: []string{"m.likes", "m"}}, `{"m":{"likes":3,"x":null}}`},
		{Options{Keep: []string{"."}}, `{"id":"1","text":"Lovely queue","m":{"likes":3,"x":null},"echo":"a QUEUE","quoted_status":{"text":"theirs"}}`},
		{Options{Keep: []string{"."}, NoText: true}, `{"id":"1","text":null,"m":{"likes":3,"x":null},"echo":null,"quoted_status":{"text":null}}`},
		{Options{Keep: []string{"rule", "echo", "quoted_status.text"}, NoText: true}, `{"rule":"spring","echo":null,"quoted_status":{"text":null}}`},
	} {
		assert.Equal(t, c.want, decode(t, c.options, value)[0].Extra)
	}
}

func TestKeptFieldsComeFromTheirOwnPayload(t *testing.T) {
	decoder := NewDecoder(Options{Keep: []string{"rule"}})
	_, err := decoder.Decode(nil, []byte(`{"text":"x","rule":1}`))
	require.NoError(t, err)
	posts, err := decoder.Decode(nil, []byte("plain words"))
	require.NoError(t, err)
	assert.JSONEq(t, `{"rule":null}`, posts[0].Extra)
}

func TestTheMostOptionsFitTheScanner(t *testing.T) {
	options := Options{TextField: "t1", IDField: "t2", TimeField: "t3", LabelField: "t4"}
	for i := range MaxKeptFields {
		options.Keep = append(options.Keep, strings.Repeat("k", i+1))
	}
	assert.Contains(t, decode(t, options, `{"t1":"x","`+options.Keep[MaxKeptFields-1]+`":1}`)[0].Extra, `k":1}`)
}

func TestLabels(t *testing.T) {
	for want, spellings := range map[[2]bool][]string{
		{true, true}:   {"1", "1.0", "TRUE", " Sarcastic ", "yes"},
		{false, true}:  {"0", "False", "Non-sarcastic", "not_sarcastic", "NOT SARCASM"},
		{false, false}: {"", "unscored"},
	} {
		for _, spelling := range spellings {
			sarcastic, labelled, err := ParseLabel(spelling)
			require.NoError(t, err)
			assert.Equal(t, want, [2]bool{sarcastic, labelled}, spelling)
		}
	}
	for _, spelling := range []string{"-1", "2", "maybe"} {
		_, _, err := ParseLabel(spelling)
		assert.ErrorContains(t, err, spelling)
	}
}

func TestDecodingAllocatesOnlyNowAndThen(t *testing.T) {
	decoder, posts, value := NewDecoder(Options{}), make([]Post, 1), []byte(shapeCases["v1.1 retweet"].value)
	assert.Zero(t, testing.AllocsPerRun(1000, func() { posts, _ = decoder.Decode(posts[:0], value) }))
}
