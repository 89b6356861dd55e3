package payload

import (
	"cmp"
	"strings"

	"github.com/deadpan/deadpan/stream/internal/jsonscan"
)

// reading is a payload with the rule that it matched.
type reading struct {
	*Decoder
	rule  *rule
	found *jsonscan.Found
}

// text returns a field's first value that is a string, a number or a boolean.
func (r *reading) text(f field) string {
	if len(r.rule.slots[f]) == 0 {
		return "" // the common case, kept small enough to inline
	}
	return r.firstText(f)
}

func (r *reading) firstText(f field) string {
	for _, slot := range r.rule.slots[f] {
		if text := r.found.Get(slot).Text(&r.scratch); len(text) > 0 {
			return r.strings.keep(text)
		}
	}
	return ""
}

func (r *reading) isTrue(f field) bool {
	text := r.text(f)
	return text != "" && (text == "1" || strings.EqualFold(strings.TrimSpace(text), "true"))
}

func (d *Decoder) addDeletion(rule *rule, found *jsonscan.Found) {
	r := reading{d, rule, found}
	id, _ := cleanID(r.id(), rule.platform)
	if id == "" {
		d.fail(errShape)
		return
	}
	d.add(KindDeletion).ID = d.options.IDPrefix + id
}

func (d *Decoder) addPost(rule *rule, found *jsonscan.Found, around *surroundings) {
	r, post := reading{d, rule, found}, d.add(KindPost)
	r.fill(post, around)
	switch {
	case post.Kind == KindSkipped:
		*post = Post{Kind: KindSkipped}
		return
	case len(post.Text) > MaxTextBytes:
		d.posts = d.posts[:len(d.posts)-1]
		d.fail(errLongText)
		return
	}
	r.fillTime(post)
	if d.options.IDPrefix != "" {
		for _, id := range [...]*string{&post.ID, &post.ReplyTo, &post.QuoteOf, &post.RetweetOf, &post.EditOf} {
			if *id != "" {
				*id = d.options.IDPrefix + *id
			}
		}
	}
	if d.keep != nil {
		post.Extra = d.strings.keep(d.keep.extra(d.levels[:around.level+1], around.whole, post.Text))
		d.share(len(post.Extra))
	}
}

func (r *reading) fill(post *Post, around *surroundings) {
	if post.Platform = r.rule.platform; post.Platform == "" {
		post.Platform = cmp.Or(knownPlatform(r.text(fieldPlatform)), around.platform)
	}
	if post.Lang, post.Author = r.text(fieldLang), r.text(fieldAuthor); post.Lang != "" || post.Author != "" {
		post.Lang, post.Author = strings.TrimSpace(post.Lang), strings.TrimSpace(post.Author)
	}
	post.Label, post.Origin = r.text(fieldLabel), r.text(fieldOrigin)
	r.fillIDs(post)
	if post.Author == "" && around.includes != nil {
		post.Author = r.strings.keep(around.includes.username(post.AuthorID).Text(&r.scratch))
		r.share(len(post.Author))
	}
	r.fillText(post, around)
}

func knownPlatform(name string) string {
	if name == twitter || name == bluesky || name == mastodon {
		return name
	}
	return ""
}

func (r *reading) fillTime(post *Post) {
	value := r.text(fieldTime)
	if value == "" {
		return
	}
	if clock := r.text(fieldClock); strings.Contains(clock, ":") && !strings.Contains(value, ":") && !isEpoch(value) {
		value += " " + clock
	}
	var problem error
	if post.CreatedAt, problem = r.times.read(strings.TrimSpace(value)); problem != nil {
		post.BadDate = post.CreatedAt.IsZero()
		r.warn(post, problem, "date", value)
	}
}
