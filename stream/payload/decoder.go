package payload

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/deadpan/deadpan/stream/internal/jsonscan"
)

var (
	// ErrEncoding rejects bytes that are not text.
	ErrEncoding = errors.New("not UTF-8 text; for a file in another encoding, name it with --encoding, such as windows-1252")

	errControl  = errors.New("not text: it holds control bytes such as NUL; for a file in UTF-16, name that with --encoding")
	errShape    = errors.New("JSON of an unknown shape; name the field that holds the text with --text-field")
	errLongText = fmt.Errorf("the text is longer than the limit of %d KiB", MaxTextBytes>>10)
	errItems    = fmt.Errorf("the record holds more than the limit of %d posts, or of %d MiB that its posts share", MaxItems, maxSharedBytes>>20)
	errWrapped  = fmt.Errorf("envelopes and retweets are nested deeper than the limit of %d levels", maxLevels)
)

const (
	maxLevels = 8
	// Each post of a page may repeat a large part of it: an included tweet, or a kept field.
	maxSharedBytes = 4 * MaxRecordBytes
)

// Decoder reads payloads on one goroutine.
type Decoder struct {
	options Options
	paths   jsonscan.Paths
	matcher matcher
	keep    *keeper
	times   timeReader

	levels  [maxLevels]*jsonscan.Found // the payload, and the envelopes around it
	posts   []Post
	room    int // for so many more items
	shared  int // bytes
	failure error
	failed  int
	warned  []error
	strings arena
	scratch []byte
}

// NewDecoder returns a Decoder for one goroutine.
func NewDecoder(options Options) *Decoder {
	d := &Decoder{options: options, times: timeReader{options.TimeFormat, options.Timezone}}
	d.matcher.rules = compileRules(&d.paths, &d.options)
	for _, key := range []string{"retweeted_status", "reblog", "data", "payload", "tweet"} {
		d.paths.Nest(key)
	}
	d.keep = newKeeper(&d.paths, options.Keep, options.NoText)
	return d
}

// Decode appends the items of one value, which is JSON, plain text or framed by
// a Schema Registry. Where only a part of a page cannot be read, the last item
// is of KindRejected and the error is nil.
func (d *Decoder) Decode(posts []Post, value []byte) ([]Post, error) {
	if len(value) > MaxRecordBytes {
		return posts, ErrTooLarge
	}
	if isFramed(value) {
		var err error
		if value, err = d.options.Registry.unframe(value, d.options.NoText); err != nil {
			return posts, err
		}
	}
	if !utf8.Valid(value) {
		return posts, ErrEncoding
	}
	d.posts, d.room, d.shared, d.failure, d.failed = posts, MaxItems, 0, nil, 0
	err := d.anyValue(bytes.TrimPrefix(value, []byte("\uFEFF")), &surroundings{})
	switch {
	case err != nil:
		return posts, err
	case d.room < 0:
		return posts, errItems
	case d.failed == 0:
		return d.posts, nil
	case d.failed > 1:
		d.failure = fmt.Errorf("%d items cannot be read; the first: %w", d.failed, d.failure)
	}
	if len(d.posts) == len(posts) {
		return posts, d.failure
	}
	return append(d.posts, Post{Kind: KindRejected, Problem: d.failure}), nil
}

// DecodeText appends the post whose text is value, whatever that looks like.
func (d *Decoder) DecodeText(posts []Post, value []byte) ([]Post, error) {
	if !utf8.Valid(value) {
		return posts, ErrEncoding
	}
	d.posts, d.room = posts, 1
	if err := d.plainText(value, &surroundings{}); err != nil {
		return posts, err
	}
	return d.posts, nil
}

// surroundings is what an item knows of the envelopes around it.
type surroundings struct {
	level     int
	platform  string
	inArchive bool
	includes  *includes
	whole     jsonscan.Value // the outermost value that holds only this item
}

func (d *Decoder) anyValue(value []byte, around *surroundings) error {
	trimmed := value
	if len(value) < 2 || value[0] != '{' || value[len(value)-1] != '}' {
		trimmed = bytes.TrimSpace(value)
	}
	switch {
	case len(trimmed) == 0:
		d.add(KindSkipped)
		return nil
	case !bytes.HasPrefix(trimmed, []byte(`{"`)) && !looksLikeJSON(trimmed):
		return d.plainText(bytes.TrimRight(value, "\r\n"), around)
	}
	for len(trimmed) > 0 && d.room >= 0 {
		length, err := d.item(trimmed, *around)
		if err != nil {
			return err
		}
		trimmed = bytes.TrimSpace(trimmed[length:])
	}
	return nil
}

// looksLikeJSON tells JSON, even damaged, from texts such as "[sighs] great".
func looksLikeJSON(value []byte) bool {
	switch inside := bytes.TrimSpace(value[1:]); value[0] {
	case '{':
		return len(inside) == 0 || inside[0] == '"' || inside[0] == '\'' || inside[len(inside)-1] == '}'
	case '[':
		if len(inside) == 0 || inside[0] == '{' || bytes.HasPrefix(inside, []byte("[[")) {
			return true
		}
	case '"':
		return bytes.HasPrefix(inside, []byte(`{\"`))
	case 'n', 't', 'f':
		return slices.Contains([]string{"null", "true", "false"}, string(value))
	default:
		return false
	}
	length, _ := jsonscan.Skip(value)
	return length == len(value)
}

// item reads the JSON value at the start of data and returns its length. The
// error is for broken JSON; an item that makes no sense is noted with fail.
func (d *Decoder) item(data []byte, around surroundings) (int, error) {
	if around.level == maxLevels {
		d.fail(errWrapped)
		return jsonscan.Skip(data)
	}
	found := d.found(around.level)
	length, err := d.paths.Scan(data, found)
	if err != nil {
		return 0, err
	}
	value := jsonscan.Value(data[:length])
	if around.whole == nil {
		around.whole = value
	}
	if !value.IsObject() {
		d.unwrap(value, around)
		return length, nil
	}
	switch r := d.matcher.match(found); {
	case r == nil:
		d.fail(errShape)
	case r.isEnvelope():
		d.openEnvelope(r, found, around)
	case r.kind == KindPost:
		d.addPost(r, found, &around)
	case r.kind == KindDeletion:
		d.addDeletion(r, found)
	default:
		d.add(KindSkipped)
	}
	return length, nil
}

func (d *Decoder) found(level int) *jsonscan.Found {
	if d.levels[level] == nil {
		d.levels[level] = new(jsonscan.Found)
		if level > 0 && d.levels[level-1] != nil {
			d.levels[level-1].Inner = d.levels[level]
		}
	}
	return d.levels[level]
}

func (d *Decoder) openEnvelope(r *rule, found *jsonscan.Found, around surroundings) {
	if r.platform != "" {
		around.platform, around.inArchive = r.platform, r.inArchive
	}
	if value := r.first(found, fieldIncludes); value.IsObject() {
		around.includes = &includes{value: value}
	}
	items := r.items(found)
	if !items.IsString() {
		d.unwrap(items, around)
		return
	}
	around.level++
	var content []byte
	d.fail(d.anyValue(items.Text(&content), &around))
}

// unwrap reads an object, the elements of an array, or a string that holds an object.
func (d *Decoder) unwrap(value jsonscan.Value, around surroundings) {
	around.level++
	var err error
	switch {
	case value.IsObject():
		_, err = d.item(value, around)
	case value.IsArray():
		empty := true
		for element := range value.Elements() {
			if empty, around.whole = false, element; d.room < 0 {
				break
			}
			_, _ = d.item(element, around) // checked with its array
		}
		if empty {
			d.add(KindSkipped)
		}
	case bytes.HasPrefix(value, []byte(`"{`)):
		var content []byte
		around.whole = nil
		err = d.anyValue(value.Text(&content), &around)
	default:
		err = errShape
	}
	d.fail(err)
}

func (d *Decoder) add(kind Kind) *Post {
	d.room--
	d.posts = append(d.posts, Post{Kind: kind})
	return &d.posts[len(d.posts)-1]
}

func (d *Decoder) share(size int) {
	if d.shared += size; d.shared > maxSharedBytes {
		d.room = -1
	}
}

func (d *Decoder) fail(err error) {
	if err == nil {
		return
	}
	if d.failed++; d.failure == nil {
		d.failure = err
	}
}

func (d *Decoder) plainText(text []byte, around *surroundings) error {
	switch {
	case len(text) > MaxTextBytes:
		return errLongText
	case slices.ContainsFunc(text, IsBinary):
		return errControl
	}
	post := d.add(KindPost)
	post.Text = d.strings.keep(text)
	_, post.Retweet = cutRetweetPrefix(post.Text)
	if d.keep != nil {
		post.Extra = d.strings.keep(d.keep.extra(d.levels[:min(around.level, maxLevels)], around.whole, post.Text))
	}
	return nil
}

// IsBinary reports whether c is a control character that no typed text holds.
func IsBinary(c byte) bool { return c < ' ' && c != 0x1b && (c < '\a' || c > '\r') }

// warn sets a post's Problem if this is the first of its kind.
func (d *Decoder) warn(post *Post, kind error, what, value string) {
	if post.Problem != nil || slices.Contains(d.warned, kind) {
		return
	}
	d.warned = append(d.warned, kind)
	if !d.options.NoText {
		what = fmt.Sprintf("%s %.60q", what, value)
	}
	post.Problem = fmt.Errorf("the %s %w", what, kind)
}
