package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deadpan/deadpan/internal/sharedtest"
)

func requireSchema(t *testing.T, records []jsonRecord) {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile("../../docs/record.schema.json")
	require.NoError(t, err)
	require.NotEmpty(t, records)
	for _, record := range records {
		require.NoError(t, schema.Validate(map[string]any(record)), record["source"])
	}
	delete(records[0], "flags")
	require.Error(t, schema.Validate(map[string]any(records[0])))
}

func TestRecordsFitTheirSchema(t *testing.T) {
	const more = `{"text":"I just love waking up at 4am and waiting 9 hours for the bus"}` + "\n" + `{"text":"Привет, как у тебя дела сегодня","lang":"ru"}`
	var records []jsonRecord
	for _, flags := range []string{"", "--explain --keep .", "--explain --keep id,a.b --no-text"} {
		records = append(records, parseRecords(t, deadpan(t, mixedPayloads+more, strings.Fields("replay - "+flags)...).stdout)...)
	}
	requireSchema(t, records)
}

// firstPosts has, for each shape, the id, author, date and opening of a sample's first post.
var firstPosts = map[string][4]string{
	"v1_stream/archive_grab_2013.jsonl":           {"366152194724487168", "BeateMcAlpine", "2013-08-10T11:01:00.000Z", "Ich habe"},
	"v1_stream/archive_grab_2017.jsonl":           {"824648090535604224", "ahlers58", "2017-01-26T16:00:00.000Z", "If Trump"},
	"v1_rest/search_statuses.json":                {"676518074279788544", "tmj_sjc_it1", "2015-12-14T21:44:12.000Z", "Oracle:"},
	"v1_rest/home_timeline_array.json":            {"674674925823787008", "__jcbl__", "2015-12-09T19:40:11.000Z", "I could"},
	"gnip_activity/extended_quote.json":           {"758839895745888256", "ygritteygritte", "2016-07-29T01:41:44.000Z", "this is a"},
	"v2_stream/twarc_stream_with_error.jsonl":     {"1377650090978992134", "blackheart_265", "2021-04-01T15:52:31.000Z", "Fury"},
	"v2_pages/search_nyc.json":                    {"1275840892285399041", "", "2020-06-24T17:19:07.000Z", "It's 1963"},
	"twarc2/noflat.jsonl":                         {"1380242611781386245", "Alexandravm12", "2021-04-08T19:34:16.000Z", "De manera"},
	"twarc2_flat/flat.jsonl":                      {"1380242611781386245", "Alexandravm12", "2021-04-08T19:34:16.000Z", "De manera"},
	"archive_js/alrocar_tweets.js":                {"1855222380982907193", "", "2024-11-09T12:14:18.000Z", "#DANA"},
	"archive_js/alrocar_note-tweet.js":            {"1712845355925082112", "", "2023-10-13T14:58:50.000Z", "Data engineers"},
	"snscrape/hansheng.jsonl":                     {"1278115358860173312", "ThatFamilyGames", "2020-06-30T23:57:02.000Z", "Live, with"},
	"twint/maduro.csv":                            {"1371249780974845955", "lilidiaz8", "2021-03-14T23:59:59.000Z", "@skfbrando"},
	"sentiment140/train_damaged.csv":              {"1548559007", "VegasDiamond", "2009-04-18T04:17:34.000Z", "Good turnout"},
	"sentiment140/testdata_resaved_cr.csv":        {"3", "tpryan", "2009-05-11T03:17:40.000Z", "@stellargirl"},
	"kaggle_csv/airline.csv":                      {"570306133677760513", "cairdin", "2015-02-24T19:35:52.000Z", "@VirginAmerica"},
	"kaggle_csv/corona_nlp.csv":                   {"corona_nlp.csv:2", "44953", "2020-03-02T00:00:00.000Z", "TRENDING:"},
	"kafka_connect/jcustenborder_schemaless.json": {"1200448653137195008", "SpanishDan1", "2019-11-29T16:17:16.000Z", `"When`},
	"kafka_connect/eneco_schema_payload.json":     {"1052500156539658240", "jesussp_", "2018-10-17T10:02:46.000Z", "How much"},
	"bluesky_jetstream/golden_v1.jsonl":           {"at://did:plc:q235v55g5unth4zjjdpacfdr/app.bsky.feed.post/3mmoojp4cd223", "", "2026-05-25T14:23:28.757Z", "Try RSV"},
	"bluesky_other/appview_posts.json": {
		"at://did:plc:crmrddqmbqzyqd24yjlpibz2/app.bsky.feed.post/3lkizm6uvhc2b", "pecqueuxanthony.bsky.social", "2025-03-16T16:09:09.779Z", "Autre extrait",
	},
	"mastodon/tootsdk_edited.json":           {"112300188527054704", "person", "2024-04-19T22:14:48.415Z", "listening to #UB40\n\nhttps:"},
	"mastodon/tootsdk_streaming_update.json": {"108913983692647032", "testperson@example.com", "2022-08-30T21:38:22.000Z", "Lorem ipsum"},
}

func TestEverySampleGivesItsPosts(t *testing.T) {
	rejectedLines := map[string][]string{
		"sentiment140/train_damaged.csv": {"1057", "1983", "3839", "4500", "5794"}, "v2_stream/twarc_stream_with_error.jsonl": {"8"},
	}
	var all []jsonRecord
	checked := 0
	for _, row := range strings.Split(strings.TrimSpace(contentOf(t, sharedtest.Path(t, "formats", "index.tsv"))), "\n")[1:] {
		cells := strings.Split(row, "\t")
		name, path := cells[0], sharedtest.Path(t, "formats", cells[0])
		result := deadpan(t, "", "replay", path)
		records := parseRecords(t, result.stdout)
		require.Equal(t, cells[1], strconv.Itoa(len(records)), name)
		assert.Contains(t, result.stderr, " "+strconv.Itoa(len(rejectedLines[name]))+" rejected", name)
		assert.Equal(t, min(len(rejectedLines[name]), 1)*exitPartial, result.status, name)
		for _, line := range rejectedLines[name] {
			assert.Contains(t, result.stderr, path+":"+line+": ")
		}
		if want, ok := firstPosts[name]; ok {
			first := records[0]
			id, text := strings.TrimPrefix(first["id"].(string), filepath.Dir(path)+"/"), first["text"].(string)
			assert.Equal(t, want, [4]string{id, cmp.Or(first["author"], any("")).(string), first["created_at"].(string), text[:len(want[3])]}, name)
			checked++
		}
		all = append(all, records[:min(len(records), 40)]...)
	}
	assert.Len(t, firstPosts, checked)
	requireSchema(t, all)
}

func TestARealArchivesNotesJoinTheirTweets(t *testing.T) {
	folder := sharedtest.Path(t, "formats", "archive_js")
	sources := map[any][]string{}
	for _, record := range parseRecords(t, deadpan(t, "", "replay", folder).stdout) {
		sources[record["text"]] = append(sources[record["text"]], record["source"].(string))
	}
	alone := parseRecords(t, deadpan(t, "", "replay", filepath.Join(folder, "alrocar_tweets.js")).stdout)
	joined := 0
	for _, note := range parseRecords(t, deadpan(t, "", "replay", filepath.Join(folder, "alrocar_note-tweet.js")).stdout) {
		text := note["text"].(string)
		hasTweet := slices.ContainsFunc(alone, func(tweet jsonRecord) bool { // the sample lacks some
			return tweet["created_at"].(string)[:16] == note["created_at"].(string)[:16] && strings.Contains(tweet["text"].(string), text[:min(len(text), 20)])
		})
		require.Len(t, sources[text], 1, note["id"])
		if assert.Equal(t, hasTweet, strings.Contains(sources[text][0], "alrocar_tweets.js"), note["id"]); hasTweet {
			joined++
		}
	}
	assert.Greater(t, joined, 25)
}
