package files

import (
	"bytes"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/internal/jsonscan"
	"github.com/deadpan/deadpan/stream/payload"
)

// A Twitter account archive keeps its owner, its tweets and the full texts of
// the long ones (notes) in separate scripts. A tweet gets the rest written into
// its payload, so that it gives the same record when sent on with --raw.

// accounts has an account for each folder of scripts.
type accounts []*account

type account struct {
	folder   string
	user     []byte // as a tweet's "user"
	notes    []*note
	bySecond map[int64][]*note
}

type note struct {
	place   stream.Place
	value   []byte
	text    string
	opening string
	taken   bool
}

func (group *accounts) of(name string) *account {
	folder := path.Dir(filepath.ToSlash(name))
	if i := slices.IndexFunc(*group, func(a *account) bool { return a.folder == folder }); i >= 0 {
		return (*group)[i]
	}
	*group = append(*group, &account{folder: folder, bySecond: map[int64][]*note{}})
	return (*group)[len(*group)-1]
}

// scriptName reads "tweets" from "window.YTD.tweets.part0 = [", and from the
// "Grailbird.data.tweets_2013_05 = [" of older archives.
func scriptName(head []byte) (string, bool) {
	variable, _, ok := strings.Cut(string(head[:min(len(head), 128)]), "=")
	if name, isArchive := strings.CutPrefix(variable, "window.YTD."); isArchive && ok {
		name, _, _ = strings.Cut(name, ".")
		return name, true
	}
	return "tweets", ok && strings.HasPrefix(variable, "Grailbird.data.tweets")
}

func isCompanion(name string) bool {
	base := strings.ToLower(filepath.Base(name))
	return strings.HasSuffix(base, ".js") && (strings.HasSuffix(base, "account.js") || strings.Contains(base, "note-tweet") || strings.Contains(base, "note_tweet"))
}

// companionsFirst sorts the scripts that tweets draw on before all other files.
func companionsFirst(a, b string) int {
	switch first, second := isCompanion(a), isCompanion(b); {
	case first == second:
		return 0
	case first:
		return -1
	}
	return 1
}

func mayHaveNotes(name string) bool {
	base := strings.ToLower(path.Base(name))
	return strings.HasSuffix(base, ".js") && strings.Contains(base, "tweet") && !isCompanion(name)
}

func (s *Source) readScript(in input, w *window, name string) {
	a := in.accounts.of(in.name)
	switch name {
	case "tweets", "tweet", "community_tweet":
		w.readJSON(func(place stream.Place, value []byte) { w.emit(place, s.completeTweet(a, value), false) })
	case "note_tweet":
		w.readJSON(func(place stream.Place, value []byte) { s.addNote(a, place, value) })
	case "account":
		w.readJSON(func(_ stream.Place, value []byte) { a.setUser(value) })
	case "deleted_tweets", "deleted_tweet", "deleted_note_tweet", "twitter_circle_tweet", "direct_messages", "direct_messages_group":
		// Even a damaged record of these must not reach the rejects.
		w.private = true
		w.readJSON(func(place stream.Place, value []byte) {
			s.takeNote(a, value)
			s.skip(place)
		})
	default:
		s.passedOver.Add(1)
		w.err = io.EOF
	}
}

func (a *account) setUser(value []byte) {
	var paths jsonscan.Paths
	var found jsonscan.Found
	id, name := paths.Add("account.accountId"), paths.Add("account.username")
	if _, err := paths.Scan(value, &found); err == nil && found.Get(id).IsString() && found.Get(name).IsString() {
		a.user = slices.Concat([]byte(`{"id_str":`), found.Get(id), []byte(`,"screen_name":`), found.Get(name), []byte("}"))
	}
}

// decodeOne reads a tweet or note by its own fields, whatever the options name.
func (s *Source) decodeOne(value []byte) (payload.Post, bool) {
	if s.plainDecoder == nil {
		s.plainDecoder = payload.NewDecoder(payload.Options{})
	}
	// Under another key, so that a deleted tweet is not skipped.
	posts, err := s.plainDecoder.Decode(nil, bytes.Replace(value, []byte(`"deleted_at"`), []byte(`"gone_at"`), 1))
	if err != nil || len(posts) != 1 || posts[0].CreatedAt.IsZero() {
		return payload.Post{}, false
	}
	return posts[0], true
}

func (s *Source) addNote(a *account, place stream.Place, value []byte) {
	post, ok := s.decodeOne(value)
	if !ok {
		s.emit(place, value, false, nil)
		return
	}
	n := &note{place: place, value: bytes.Clone(value), text: post.Text, opening: openingWords(post.Text)}
	a.notes = append(a.notes, n)
	if second := post.CreatedAt.Unix(); len(a.bySecond[second]) < maxNotesInASecond {
		a.bySecond[second] = append(a.bySecond[second], n)
	}
}

const (
	noteSkew          = 2 * time.Second
	maxNotesInASecond = 100 // a thread is posted at once, and holds 25
	openingBytes      = 120
	leastSharedBytes  = 40
)

// takeNote finds a tweet's note. Their ids differ, so it goes by time and opening words.
func (s *Source) takeNote(a *account, tweet []byte) *note {
	if len(a.notes) == 0 {
		return nil
	}
	post, ok := s.decodeOne(tweet)
	if !ok || post.Retweet {
		return nil
	}
	opening := openingWords(post.Text)
	var best *note
	bestShared := 0
	for second := post.CreatedAt.Add(-noteSkew).Unix(); second <= post.CreatedAt.Add(noteSkew).Unix(); second++ {
		for _, n := range a.bySecond[second] {
			shared := sharedLength(opening, n.opening)
			whole := shared == len(opening) && (shared == len(n.opening) || strings.Contains(post.Text, "…"))
			if (whole || shared >= leastSharedBytes) && (shared > bestShared || shared == bestShared && best != nil && best.taken) {
				best, bestShared = n, shared
			}
		}
	}
	if best != nil {
		best.taken = true
	}
	return best
}

// openingWords leaves out mentions and links, which a tweet and its note write differently.
func openingWords(text string) string {
	var opening strings.Builder
	for word := range strings.FieldsSeq(tokenize.DecodeEntities(text)) {
		if opening.Len() >= openingBytes {
			break
		}
		if !strings.HasPrefix(word, "@") && !strings.Contains(word, "://") {
			opening.WriteString(strings.TrimRightFunc(word, unicode.IsPunct))
		}
	}
	return opening.String()
}

func sharedLength(a, b string) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// completeTweet adds the author and the note's text to {"tweet":{…}}.
func (s *Source) completeTweet(a *account, value []byte) []byte {
	var added []byte
	if a.user != nil {
		added = append(append(append(added, `"user":`...), a.user...), ',')
	}
	if n := s.takeNote(a, value); n != nil {
		added = append(jsonscan.AppendString(append(added, `"note_tweet":{"text":`...), n.text), "},"...)
	}
	return withMembers(value, added)
}

// withMembers puts members first in an entry's inner object, or in an older entry that has none.
func withMembers(entry, members []byte) []byte {
	if len(members) == 0 || entry[0] != '{' {
		return entry
	}
	at := 1
	if rest := bytes.TrimSpace(entry[1:]); bytes.HasPrefix(rest, []byte(`"tweet"`)) || bytes.HasPrefix(rest, []byte(`"noteTweet"`)) {
		at += bytes.IndexByte(entry[1:], '{') + 1
	}
	return slices.Concat(entry[:at], members, entry[at:])
}

// emitLoneNotes makes posts of the notes whose tweets were not met.
func (s *Source) emitLoneNotes(group *accounts) {
	for _, a := range *group {
		var author []byte
		if a.user != nil {
			author = slices.Concat([]byte(`"user":`), a.user, []byte(","))
		}
		for _, n := range a.notes {
			if !n.taken {
				s.emit(n.place, withMembers(n.value, author), false, nil)
			}
		}
	}
}
