// Package magnitude weighs a post's quantities against its words: whether a
// value is good or bad for what it measures, and whether the writer praises or
// laments it. Praise for a bad value, or a lament over a good one, is the mark
// of numerical sarcasm.
package magnitude

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/deadpan/deadpan/internal/tokenize"
)

// Direction says which values of a topic are good.
type Direction uint8

// The directions.
const (
	Less   Direction = iota // below the usual range is good, above it bad
	More                    // the reverse
	Within                  // inside it is good
)

var directions = map[string]Direction{"less": Less, "more": More, "within": Within}

// Topic is something that people measure, with its usual range.
type Topic struct {
	Name      string
	Unit      string
	Low, High float64 // in Unit
	Better    Direction
	Clauses   []string // sample clauses, with {} for the quantity

	rank   int
	unit   unit
	groups []group
}

// group is one condition of a topic: any of its cues, in the stated place.
type group struct {
	id    int32
	place place
}

type place uint8

const (
	anywhere place = iota
	justBefore
	justAfter
)

// Table is immutable knowledge of topics and of stance words. A model carries
// its table's source, so that its scores never change.
type Table struct {
	Topics []Topic

	words   map[uint64]*entry
	filter  tokenize.Filter    // of words
	guesses [dimensions]*Topic // topics that need no cue
	groups  []int32            // the topic of each group
}

// Parse reads lines of "$list = words" and of
// "topic | rank | unit | low | high | better | cues | clauses".
func Parse(source string) (*Table, error) {
	table := &Table{words: make(map[uint64]*entry, len(source)/4)}
	lists := map[string][]string{}
	number := 0
	for line := range strings.Lines(source) {
		number++
		var err error
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '$':
			name, words, _ := strings.Cut(line, "=")
			name = strings.TrimSpace(name)
			lists[name] = append(lists[name], strings.Fields(words)...)
		default:
			err = table.addTopic(line, lists)
		}
		if err != nil {
			return nil, fmt.Errorf("usual ranges, line %d: %w", number, err)
		}
	}
	for _, list := range roleLists {
		table.addCues(lists[list.name], func(e *entry) { e.roles |= list.role })
	}
	for i := range table.Topics {
		if topic := &table.Topics[i]; len(topic.groups) == 0 {
			table.guesses[topic.unit.dimension] = topic
		}
	}
	table.filter = tokenize.NewFilter(table.words)
	return table, nil
}

func (t *Table) find(hash uint64) *entry {
	if !t.filter.MayHold(hash) {
		return nil
	}
	return t.words[hash]
}

func (t *Table) addTopic(line string, lists map[string][]string) error {
	cells := strings.Split(line, "|")
	if len(cells) != 8 {
		return fmt.Errorf("%d cells where 8 belong", len(cells))
	}
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	rank, rankErr := strconv.Atoi(cells[1])
	low, lowErr := strconv.ParseFloat(cells[3], 64)
	high, highErr := strconv.ParseFloat(cells[4], 64)
	if err := errors.Join(rankErr, lowErr, highErr); err != nil {
		return err
	}
	unit, knownUnit := units[cells[2]]
	better, knownDirection := directions[cells[5]]
	switch {
	case !knownUnit || !knownDirection:
		return fmt.Errorf("unknown unit %q or direction %q", cells[2], cells[5])
	case !(high-low > 1e-3*math.Abs(high) && high < 1e12 && low > -1e12) || !unit.dimension.linear() && low < 1e-6:
		return fmt.Errorf("%v to %v is no range", low, high)
	}
	topic := Topic{Name: cells[0], Unit: cells[2], Low: low, High: high, Better: better, Clauses: strings.Split(cells[7], " ; "), rank: rank, unit: unit}
	for cues := range strings.SplitSeq(cells[6], "&") {
		if cues = strings.TrimSpace(cues); cues == "" {
			continue
		}
		g := group{id: int32(len(t.groups)), place: place(strings.IndexByte("<>", cues[0]) + 1)}
		for cue := range strings.FieldsSeq(strings.TrimLeft(cues, "<>")) {
			words := []string{cue}
			if cue[0] == '$' {
				if words = lists[cue]; words == nil {
					return fmt.Errorf("unknown list %s", cue)
				}
			}
			t.addCues(words, func(e *entry) { e.groups = append(e.groups, g) })
		}
		t.groups = append(t.groups, int32(len(t.Topics)))
		topic.groups = append(topic.groups, g)
	}
	t.Topics = append(t.Topics, topic)
	return nil
}
