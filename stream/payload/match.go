package payload

import (
	"slices"
	"strings"

	"github.com/deadpan/deadpan/stream/internal/jsonscan"
)

// rule is a shape whose paths have become slots.
type rule struct {
	*shape
	all, any []condition
	slots    [fieldCount][]jsonscan.Slot
	refers   bool // once narrowed: it has an author's or another post's id
}

type condition struct {
	slot    jsonscan.Slot
	values  []string
	keyOnly bool
}

func compileRules(paths *jsonscan.Paths, options *Options) []rule {
	table := shapes()
	rules := make([]rule, len(table))
	for i := range table {
		s := &table[i]
		r := rule{shape: s, all: compileConditions(paths, s.when), any: compileConditions(paths, s.whenAny)}
		for f, list := range s.fields {
			for path := range strings.FieldsSeq(list) {
				r.slots[f] = append(r.slots[f], paths.Add(path))
			}
		}
		if r.isPost() {
			r.replace(paths, options.TextField, fieldText, fieldLongText, fieldOriginal)
			r.replace(paths, options.IDField, fieldID, fieldIDParts)
			r.replace(paths, options.TimeField, fieldTime, fieldClock)
			r.replace(paths, options.LabelField, fieldLabel)
		}
		rules[i] = r
	}
	return rules
}

func compileConditions(paths *jsonscan.Paths, list string) (conditions []condition) {
	for spec := range strings.FieldsSeq(list) {
		var c condition
		path, values, hasValues := strings.Cut(spec, "=")
		if path, c.keyOnly = strings.CutSuffix(path, "?"); hasValues {
			c.values = strings.Split(values, "|")
		}
		c.slot = paths.Add(path)
		conditions = append(conditions, c)
	}
	return conditions
}

// replace makes path, if given, the only place of a field and of its alternatives.
func (r *rule) replace(paths *jsonscan.Paths, path string, f field, alternatives ...field) {
	if path == "" {
		return
	}
	r.slots[f] = []jsonscan.Slot{paths.Add(path)}
	for _, other := range alternatives {
		r.slots[other] = nil
	}
}

func (s *shape) isEnvelope() bool { return s.fields[fieldItems] != "" }

func (s *shape) isPost() bool { return s.kind == KindPost && !s.isEnvelope() }

// narrowed leaves out the paths that a payload lacks, and reports whether the
// payload can still have this shape.
func (r rule) narrowed(present *jsonscan.Set) (rule, bool) {
	lacks := func(c condition) bool { return !present.Has(c.slot) }
	if slices.ContainsFunc(r.all, lacks) {
		return r, false
	}
	if r.any = slices.DeleteFunc(slices.Clone(r.any), lacks); r.whenAny != "" && len(r.any) == 0 {
		return r, false
	}
	for f, slots := range r.slots {
		r.slots[f] = nil
		for _, slot := range slots {
			if present.Has(slot) {
				r.slots[f] = append(r.slots[f], slot)
			}
		}
	}
	r.refers = slices.ContainsFunc([]field{fieldAuthorID, fieldReplyTo, fieldQuoteOf, fieldRetweetOf, fieldEditOf},
		func(f field) bool { return len(r.slots[f]) > 0 })
	return r, r.kind != KindPost || len(r.slots[fieldText])+len(r.slots[fieldLongText])+len(r.slots[fieldItems]) > 0
}

// matcher finds a payload's rule. A feed has few different sets of keys, so it
// narrows the rules once for each.
type matcher struct {
	rules     []rule
	byKeys    map[jsonscan.Set][]rule
	lastKeys  jsonscan.Set
	lastRules []rule
}

const maxKeySets = 256

func (m *matcher) match(found *jsonscan.Found) *rule {
	if found.Set != m.lastKeys {
		m.lastKeys, m.lastRules = found.Set, m.candidates(&found.Set)
	}
	for i := range m.lastRules {
		if r := &m.lastRules[i]; r.matches(found) {
			return r
		}
	}
	return nil
}

func (m *matcher) candidates(present *jsonscan.Set) []rule {
	rules, known := m.byKeys[*present]
	if known {
		return rules
	}
	for _, r := range m.rules {
		if narrowed, possible := r.narrowed(present); possible {
			rules = append(rules, narrowed)
		}
	}
	if m.byKeys == nil || len(m.byKeys) == maxKeySets {
		m.byKeys = map[jsonscan.Set][]rule{}
	}
	m.byKeys[*present] = rules
	return rules
}

func (r *rule) matches(found *jsonscan.Found) bool {
	holds := func(c condition) bool { return c.holds(found) }
	if slices.ContainsFunc(r.all, func(c condition) bool { return !holds(c) }) || len(r.any) > 0 && !slices.ContainsFunc(r.any, holds) {
		return false
	}
	switch {
	case r.isEnvelope():
		return r.items(found) != nil
	case r.isPost():
		return r.hasText(found, fieldText) || r.hasText(found, fieldLongText)
	}
	return true
}

func (c *condition) holds(found *jsonscan.Found) bool {
	value := found.Get(c.slot)
	if c.values == nil {
		return c.keyOnly || !value.IsBlank()
	}
	var scratch []byte
	text := value.Text(&scratch)
	return slices.ContainsFunc(c.values, func(want string) bool { return strings.EqualFold(want, string(text)) })
}

func (r *rule) hasText(found *jsonscan.Found, f field) bool {
	for _, slot := range r.slots[f] {
		if value := found.Get(slot); value.IsString() || value.IsNull() {
			return true
		}
	}
	return false
}

// items returns what an envelope holds.
func (r *rule) items(found *jsonscan.Found) jsonscan.Value {
	for _, slot := range r.slots[fieldItems] {
		if value := found.Get(slot); value.IsObject() || value.IsArray() || value.IsString() && r.stringItems {
			return value
		}
	}
	return nil
}

// first returns a field's first value that is not blank.
func (r *rule) first(found *jsonscan.Found, f field) jsonscan.Value {
	for _, slot := range r.slots[f] {
		if value := found.Get(slot); !value.IsBlank() {
			return value
		}
	}
	return nil
}
