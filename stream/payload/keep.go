package payload

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/deadpan/deadpan/stream/internal/jsonscan"
)

// keeper copies the fields that Options.Keep names into one object.
type keeper struct {
	root    keptField
	whole   bool
	noText  bool
	text    string          // the post's, in lower case, with noText
	words   map[string]bool // likewise
	out     []byte
	scratch []byte
}

// keptField is copied if it has no children.
type keptField struct {
	name     string
	slot     jsonscan.Slot
	children []*keptField
}

func newKeeper(paths *jsonscan.Paths, keep []string, noText bool) *keeper {
	if len(keep) == 0 {
		return nil
	}
	k := &keeper{whole: slices.Contains(keep, "."), noText: noText, words: map[string]bool{}}
	for _, path := range keep {
		within := func(other string) bool { return strings.HasPrefix(path, other+".") }
		if k.whole || slices.ContainsFunc(keep, within) {
			continue
		}
		at := &k.root
		for name := range strings.SplitSeq(path, ".") {
			i := slices.IndexFunc(at.children, func(f *keptField) bool { return f.name == name })
			if i < 0 {
				i, at.children = len(at.children), append(at.children, &keptField{name: name})
			}
			at = at.children[i]
		}
		at.slot = paths.Add(path)
	}
	return k
}

// extra returns the kept fields of a post, valid until the next call. A path is
// looked for in the post, which is the last level, and then in its envelopes.
func (k *keeper) extra(levels []*jsonscan.Found, whole jsonscan.Value, text string) []byte {
	if k.out = k.out[:0]; k.noText {
		clear(k.words)
		k.text = strings.ToLower(strings.TrimSpace(text))
		for word := range strings.FieldsFuncSeq(k.text, endsWord) {
			k.words[word] = utf8.RuneCountInString(word) >= 3 && !isDigits(word)
		}
	}
	switch {
	case !k.whole:
		k.appendFields(&k.root, levels, false)
	case whole.IsObject():
		k.appendValue(whole, false)
	default:
		k.out = append(k.out, "{}"...)
	}
	return k.out
}

func (k *keeper) appendFields(parent *keptField, levels []*jsonscan.Found, hide bool) {
	k.out = append(k.out, '{')
	for i, f := range parent.children {
		if i > 0 {
			k.out = append(k.out, ',')
		}
		k.out = append(jsonscan.AppendString(k.out, f.name), ':')
		hide := hide || k.noText && holdsWords(f.name)
		if f.children != nil {
			k.appendFields(f, levels, hide)
			continue
		}
		var value jsonscan.Value
		for level := len(levels) - 1; level >= 0 && value == nil; level-- {
			if levels[level] != nil {
				value = levels[level].Get(f.slot)
			}
		}
		k.appendValue(value, hide)
	}
	k.out = append(k.out, '}')
}

// appendValue writes value on one line. With hide, its strings become null.
func (k *keeper) appendValue(value jsonscan.Value, hide bool) {
	start := len(k.out)
	separate := func() {
		if len(k.out) > start+1 {
			k.out = append(k.out, ',')
		}
	}
	switch {
	case value.IsObject():
		k.out = append(k.out, '{')
		for key, member := range value.Members() {
			separate()
			k.out = append(append(k.out, key...), ':')
			k.appendValue(member, hide || k.noText && holdsWords(string(key[1:len(key)-1])))
		}
		k.out = append(k.out, '}')
	case value.IsArray():
		k.out = append(k.out, '[')
		for element := range value.Elements() {
			separate()
			k.appendValue(element, hide)
		}
		k.out = append(k.out, ']')
	case value.IsNull(), k.noText && value.IsString() && (hide || k.echoesPost(value)):
		k.out = append(k.out, "null"...)
	default:
		k.out = append(k.out, value...)
	}
}

// holdsWords recognises the keys under which platforms put a post's words, a
// quoted post's too.
func holdsWords(key string) bool {
	key = strings.ToLower(key)
	return slices.ContainsFunc([]string{"text", "content", "body", "summary", "entities", "tags", "mentions", "facets", "payload"},
		func(ending string) bool { return strings.HasSuffix(key, ending) })
}

func (k *keeper) echoesPost(value jsonscan.Value) bool {
	text := strings.ToLower(string(value.Text(&k.scratch)))
	for word := range strings.FieldsFuncSeq(text, endsWord) {
		if k.words[word] {
			return true
		}
	}
	return k.text != "" && strings.Contains(text, k.text)
}

func endsWord(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) }
