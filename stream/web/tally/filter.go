package tally

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const maxConditions = 20

// Filter picks posts. It has scratch memory, so it serves one goroutine.
type Filter struct {
	conditions []condition
	lowered    []byte
	loweredFor *Post
}

type condition struct {
	holds   func(*Post) bool
	negated bool
}

var searchPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-?(?:from:)?["“][^"”]*["”]?|[^\s\p{Z}]+`) })

// ParseFilter reads a search, all of whose parts must hold: words, "a phrase",
// #hashtag, @mention, from:author, unit:hour, route:numeric and lang:ta. A
// minus before a part excludes it. Letter case never matters.
func ParseFilter(search string, retweets bool) (*Filter, error) {
	f := new(Filter)
	if !retweets {
		f.conditions = append(f.conditions, condition{func(p *Post) bool { return p.Kind().Retweet }, true})
	}
	parts := searchPart().FindAllString(strings.ToLower(search), maxConditions+1)
	if len(parts) > maxConditions {
		return nil, fmt.Errorf("a filter takes at most %d parts", maxConditions)
	}
	for _, part := range parts {
		part, negated := strings.CutPrefix(part, "-")
		if holds := f.test(part); holds != nil {
			f.conditions = append(f.conditions, condition{holds, negated})
		}
	}
	return f, nil
}

// test returns nil for a part that is still being typed, such as "#" or "from:".
func (f *Filter) test(part string) func(*Post) bool {
	hasTerm := func(term string) func(*Post) bool {
		spaced := " " + term + " "
		return func(p *Post) bool { return p.hasTerm(spaced) }
	}
	var holds func(*Post) bool
	_, value, _ := strings.Cut(part, ":")
	switch {
	case strings.HasPrefix(part, "#"), strings.HasPrefix(part, "@"):
		value, holds = part[1:], hasTerm(part)
	case strings.HasPrefix(part, "unit:"):
		holds = hasTerm(string(unitSign) + value)
	case strings.HasPrefix(part, "from:"):
		value = strings.Trim(value, `@"“”`)
		holds = func(p *Post) bool { return strings.EqualFold(p.Author(), value) }
	case strings.HasPrefix(part, "route:"):
		holds = func(p *Post) bool { return string(p.Kind().Route) == value }
	case strings.HasPrefix(part, "lang:"):
		holds = func(p *Post) bool { return strings.EqualFold(languageName(p.Kind()), value) }
	default:
		value = strings.Trim(part, `"“”`)
		words := appendLower(nil, value)
		holds = func(p *Post) bool { return hasWordStart(f.lower(p), words) }
	}
	if value == "" {
		return nil
	}
	return holds
}

func (f *Filter) matches(p *Post) bool {
	for _, c := range f.conditions {
		if c.holds(p) == c.negated {
			return false
		}
	}
	return true
}

func (f *Filter) lower(p *Post) []byte {
	if f.loweredFor != p {
		f.lowered, f.loweredFor = appendLower(f.lowered[:0], p.Text()), p
	}
	return f.lowered
}

// appendLower also straightens the apostrophe that phones type.
func appendLower(b []byte, text string) []byte {
	for _, r := range text {
		switch {
		case 'A' <= r && r <= 'Z':
			b = append(b, byte(r)+'a'-'A')
		case r < utf8.RuneSelf:
			b = append(b, byte(r))
		case r == '’':
			b = append(b, '\'')
		default:
			b = utf8.AppendRune(b, unicode.ToLower(r))
		}
	}
	return b
}

// hasWordStart finds "delay" in "delayed", but not "rain" in "train". Scripts
// other than Latin join words freely, so there any place will do.
func hasWordStart(text, words []byte) bool {
	for from := 0; ; from++ {
		at := bytes.Index(text[from:], words)
		if at < 0 {
			return false
		}
		from += at
		if from == 0 || !inWord(words[0]) || !inWord(text[from-1]) {
			return true
		}
	}
}

func inWord(b byte) bool { return 'a' <= b && b <= 'z' || '0' <= b && b <= '9' }
