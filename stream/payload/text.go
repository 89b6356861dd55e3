package payload

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// fillText finds the whole text: the original's for a retweet, else the long form.
func (r *reading) fillText(post *Post, around *surroundings) {
	post.Retweet = post.RetweetOf != "" || r.isTrue(fieldRetweet)
	if r.takeOriginal(post, around) {
		return
	}
	post.Text, post.Literal = r.text(fieldLongText), r.rule.literal
	long := post.Text != ""
	if !long {
		post.Text, post.Truncated = r.text(fieldText), r.isTrue(fieldTruncated)
	}
	if r.rule.html {
		post.Text = htmlText(post.Text)
	}

	if len(r.rule.slots[fieldFlags]) > 0 {
		flags := string(r.rule.first(r.found, fieldFlags))
		post.Retweet, post.Truncated = strings.Contains(flags, "retweet"), strings.Contains(flags, "truncated")
		post.BadDate = strings.Contains(flags, "bad_date")
	} else if original, ok := cutRetweetPrefix(post.Text); ok {
		// Twitter wrote the prefix of a retweet that the payload declares, and of
		// any in an archive. Elsewhere the author may have typed it.
		if post.Retweet || around.inArchive {
			post.Text = original
		}
		post.Retweet, post.Truncated = true, post.Truncated || strings.HasSuffix(original, "…")
	} else if post.Platform == twitter && (!long || around.inArchive) {
		post.Truncated = post.Truncated || opensLongPost(post.Text)
	}
}

func (r *reading) takeOriginal(post *Post, around *surroundings) bool {
	if len(r.rule.slots[fieldOriginal]) == 0 || around.level+1 == maxLevels {
		return false
	}
	value := r.rule.first(r.found, fieldOriginal)
	if around.includes != nil && post.RetweetOf != "" {
		if included := around.includes.tweet(post.RetweetOf); included != nil {
			value = included
			r.share(len(value))
		}
	}
	if !value.IsObject() {
		return false
	}
	inner := surroundings{level: around.level + 1, platform: post.Platform}
	found := r.Decoder.found(inner.level)
	_, _ = r.paths.Scan(value, found) // checked with its retweet
	rule := r.matcher.match(found)
	if rule == nil || rule.isEnvelope() {
		return false
	}
	original := Post{Kind: rule.kind}
	if rule.kind == KindPost {
		(&reading{r.Decoder, rule, found}).fill(&original, &inner)
	}
	if original.Kind != KindPost {
		post.Kind = KindSkipped // a boost of a private post
	}
	post.Text, post.Literal, post.Truncated = original.Text, original.Literal, original.Truncated
	post.Retweet, post.RetweetOf, post.Lang = true, cmp.Or(original.ID, post.RetweetOf), cmp.Or(post.Lang, original.Lang)
	return true
}

// cutRetweetPrefix removes a leading "RT @name: ".
func cutRetweetPrefix(text string) (string, bool) {
	rest, ok := strings.CutPrefix(text, "RT @")
	if !ok {
		return text, false
	}
	name, original, ok := strings.Cut(rest, ": ")
	if !ok || name == "" || strings.ContainsAny(name, " \n") {
		return text, false
	}
	return original, true
}

// opensLongPost recognises a long post that Twitter cut to 280 characters and
// closed with an ellipsis and perhaps links, but did not mark as truncated.
func opensLongPost(text string) bool {
	const shortest, longest = 250, 300
	if len(text) < shortest {
		return false
	}
	end := strings.LastIndex(text, "…")
	if end < 0 {
		return false
	}
	for word := range strings.FieldsSeq(text[end+len("…"):]) {
		if !strings.HasPrefix(word, "https://t.co/") {
			return false
		}
	}
	length := utf8.RuneCountInString(text[:end])
	return shortest <= length && length <= longest
}

// htmlText returns what a reader sees of a Mastodon post.
func htmlText(markup string) string {
	text := make([]byte, 0, len(markup))
	for tokens := html.NewTokenizer(strings.NewReader(markup)); ; {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			return strings.TrimSpace(string(text))
		case html.TextToken:
			text = append(text, tokens.Text()...)
		default:
			switch name, _ := tokens.TagName(); string(name) {
			case "br":
				text = append(text, '\n')
			case "li":
				text = endLines(text, "\n")
			case "p", "div", "blockquote", "pre", "ul", "ol", "h1", "h2", "h3", "h4", "h5", "h6":
				text = endLines(text, "\n\n")
			}
		}
	}
}

func endLines(text []byte, ending string) []byte {
	for len(text) > 0 && (text[len(text)-1] == '\n' || text[len(text)-1] == ' ') {
		text = text[:len(text)-1]
	}
	return append(text, ending...)
}
