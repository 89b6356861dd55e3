package payload

// field is a part of a payload that a shape can point to.
type field uint8

const (
	fieldID field = iota
	fieldPlatform
	fieldTime
	fieldLang
	fieldAuthorID
	fieldAuthor
	fieldReplyTo
	fieldQuoteOf
	fieldRetweetOf
	fieldEditOf
	fieldLabel
	fieldOrigin
	fieldIDParts  // all are joined into an at:// address
	fieldClock    // the time of day, where fieldTime has only a date
	fieldLongText // wins over fieldText, and is never cut short
	fieldText
	fieldTruncated // true where fieldText is cut short
	fieldRetweet   // true for a retweet
	fieldFlags     // as in a result record
	fieldOriginal  // the payload of the post behind a retweet
	fieldItems     // in an envelope: a payload or an array of them
	fieldIncludes  // the users and tweets that the items refer to
	fieldCount
)

// fields lists each field's paths, between spaces. The first with a value wins.
type fields [fieldCount]string

func (f fields) with(changes fields) fields {
	for i, paths := range changes {
		if paths != "" {
			f[i] = paths
		}
	}
	return f
}

// shape describes one kind of payload. A payload has the first shape whose
// conditions it meets; for a post, that includes having a text.
//
// A condition is a path that must have a value, "path=a|b" for one of those
// values, or "path?" for a key that may also be null or empty.
type shape struct {
	when        string // all of these conditions
	whenAny     string // and one of these
	kind        Kind
	platform    string
	fields      fields
	literal     bool // the text holds no entities
	html        bool
	inArchive   bool // the items are an account archive's
	stringItems bool // the items may be a string that holds JSON or plain text
}

const (
	twitter  = "twitter"
	bluesky  = "bluesky"
	mastodon = "mastodon"
)

// Keys match in any letter case and with any separators, so these paths also
// cover Kafka Connect's CreatedAt and a spreadsheet's "Tweet ID".
var commonFields = fields{
	fieldID:       "id_str id tweet_id status_id id_tweet post_id item_id ids tweet_index",
	fieldPlatform: "platform",
	fieldTime: "created_at created_at.$date tweet_created tweet_created_at date_time timestamp date tweet_at " +
		"created timestamp_ms time",
	fieldClock:    "time",
	fieldLang:     "lang language",
	fieldAuthorID: "user.id_str user.id author.id",
	fieldAuthor:   authorPaths,
	fieldReplyTo:  replyPaths + " reply_to",
	fieldQuoteOf: "quoted_status_id_str quoted_status_id quoted_status.id_str quoted_status.id " +
		"referenced_tweets[quoted].id quoted_tweet.id quote_url quote_of",
	fieldRetweetOf: "referenced_tweets[retweeted].id retweeted_status_id_str retweeted_status_id retweet_status_id " +
		"retweet_id retweet_of",
	fieldEditOf: "edit_history.initial_tweet_id edit_history_tweet_ids.0 edit_info.edit.initial_tweet_id edit_of",
	fieldLabel:  "label sarcastic is_sarcastic sarcasm sarcasm_label labels class",
	fieldOrigin: "source",

	fieldLongText: "note_tweet.text extended_tweet.full_text full_text",
	fieldText: "text raw_content content tweet tweet_text tweet_content original_tweet sentiment_text tweets " +
		"post_text comment_text comment headline sentence",
	fieldTruncated: "truncated",
	fieldRetweet:   "is_retweet retweet",
	fieldOriginal:  "retweeted_status retweeted_tweet referenced_tweets[retweeted]",
}

const (
	authorPaths = "user.screen_name author.username user.username screen_name username author user handle"
	replyPaths  = "in_reply_to_status_id_str in_reply_to_status_id referenced_tweets[replied_to].id " +
		"in_reply_to_tweet_id reply_to_status_id in_reply_to_id"
	nowhere = " "
)

var recordFields = commonFields.with(fields{fieldFlags: "flags", fieldOrigin: nowhere})

func blueskyFields(record string) fields {
	return fields{
		fieldText: record + ".text", fieldTime: record + ".createdAt", fieldLang: record + ".langs.0",
		fieldReplyTo: record + ".reply.parent.uri",
		fieldQuoteOf: record + ".embed.record.uri " + record + ".embed.record.record.uri",
		fieldLabel:   "label",
	}
}

const jetstreamID = "did commit.collection commit.rkey"

// Posts come before envelopes and notices, so that a post may have a key of any name.
func shapes() []shape {
	return []shape{
		// Private posts: Mastodon's, and the deleted tweets and messages of an account archive.
		{when: "visibility=direct|private|limited", kind: KindSkipped},
		{when: "deleted_at id_str", kind: KindSkipped},
		{whenAny: "dmConversation messageCreate direct_message", kind: KindSkipped},

		// Our own result records, and the posts that replay --raw takes out of a page.
		{when: "route decided_by? flags?", fields: recordFields, literal: true},
		{when: "platform? retweet_of? flags?", fields: recordFields},

		{when: "account.acct content?", platform: mastodon, html: true, literal: true, fields: fields{
			fieldID: "id", fieldTime: "created_at", fieldLang: "language", fieldAuthorID: "account.id",
			fieldAuthor: "account.acct", fieldReplyTo: "in_reply_to_id", fieldQuoteOf: "quote.quoted_status.id quote.quoted_status_id quote_id",
			fieldText: "content", fieldOriginal: "reblog", fieldLabel: "label",
		}},

		// Bluesky: Jetstream, the AppView, a repository's records, and a repost in a feed.
		{when: "commit.collection=app.bsky.feed.post commit.operation=delete", kind: KindDeletion, fields: fields{fieldIDParts: jetstreamID}},
		{when: "commit.collection=app.bsky.feed.post", platform: bluesky, literal: true,
			fields: blueskyFields("commit.record").with(fields{fieldIDParts: jetstreamID, fieldAuthorID: "did"})},
		{when: "uri author.did", platform: bluesky, literal: true,
			fields: blueskyFields("record").with(fields{fieldID: "uri", fieldAuthorID: "author.did", fieldAuthor: "author.handle"})},
		{when: "uri cid", platform: bluesky, literal: true, fields: blueskyFields("value").with(fields{fieldID: "uri"})},
		{when: "reason.uri reason.by.did", platform: bluesky, literal: true, fields: fields{
			fieldID: "reason.uri", fieldTime: "reason.indexedAt", fieldAuthorID: "reason.by.did", fieldAuthor: "reason.by.handle",
			fieldText: "post.record.text", fieldOriginal: "post",
		}},

		// GNIP's activities.
		{when: "verb=delete object.id", kind: KindDeletion, platform: twitter, fields: fields{fieldID: "object.id"}},
		{whenAny: "verb postedTime long_object", platform: twitter, fields: fields{
			fieldID: "id", fieldTime: "postedTime", fieldLang: "twitter_lang", fieldAuthorID: "actor.id",
			fieldAuthor: "actor.preferredUsername", fieldReplyTo: "inReplyTo.link", fieldQuoteOf: "twitter_quoted_status.id",
			fieldEditOf: "edit_history.initial_tweet_id", fieldLongText: "long_object.body", fieldText: "body",
			fieldTruncated: "truncated", fieldOriginal: "object", fieldLabel: "label",
		}},

		// An account archive's note, whose tweet was not read with it.
		{when: "noteTweetId", platform: twitter, fields: commonFields.with(fields{fieldID: "noteTweetId", fieldLongText: "core.text"})},

		// API v1.1 and v2, account archives, Kafka Connect, snscrape, twint and tables of tweets.
		{
			whenAny: "id_str user.screen_name in_reply_to_status_id? retweeted_status extended_tweet conversation_id referenced_tweets " +
				"edit_history_tweet_ids note_tweet public_metrics tweet_id original_tweet retweet_count screen_name " +
				"query=NO_QUERY flag=NO_QUERY polarity=0|2|4",
			platform: twitter,
			fields: commonFields.with(fields{
				fieldAuthor: authorPaths + " name", fieldReplyTo: replyPaths, fieldPlatform: nowhere, fieldOrigin: nowhere,
			}),
		},
		{fields: commonFields},

		// Mastodon's streaming API.
		{when: "event=delete payload", kind: KindDeletion, fields: fields{fieldID: "payload"}},
		{when: "event=update|status.update", stringItems: true, fields: fields{fieldItems: "payload"}},
		{when: "event=notification|notifications_merged|conversation|filters_changed|encrypted_message|" +
			"announcement|announcement.reaction|announcement.delete", kind: KindSkipped},

		// Pages and envelopes, Kafka Connect's first.
		{when: "schema?", stringItems: true, fields: fields{fieldItems: "payload"}},
		{platform: twitter, fields: fields{fieldItems: "data", fieldIncludes: "includes"}},
		{platform: twitter, inArchive: true, fields: fields{fieldItems: "tweet noteTweet"}},
		{fields: fields{fieldItems: "payload statuses results tweets posts feed post thread records _source"}},

		// Deletions and notices.
		{whenAny: "delete.status delete.tweet", kind: KindDeletion, platform: twitter,
			fields: fields{fieldID: "delete.status.id_str delete.status.id delete.tweet.id"}},
		{when: "kind=commit|identity|account|sync did", kind: KindSkipped},
		{
			whenAny: "limit.track disconnect.code warning.code scrub_geo status_withheld user_withheld withheld user_delete " +
				"user_undelete user_protect user_unprotect user_suspend user_unsuspend user_profile_modification tweet_edit " +
				"drop.tweet undrop.tweet delete.favorite delete.direct_message friends.0 friends_str.0 target_object " +
				"meta.result_count meta.total_tweet_count tweet_count errors.0.title errors.0.code info.activity_count " +
				"notFound=true blocked=true verb=scrub_geo|status_withheld|user_withheld|user_delete|user_undelete|" +
				"user_protect|user_unprotect|user_suspend|user_unsuspend|favorite",
			kind: KindSkipped,
		},
	}
}
