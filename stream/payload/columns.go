package payload

import (
	"slices"

	"github.com/deadpan/deadpan/stream/internal/jsonscan"
)

// Columns says what a Decoder would find in the rows under a table's header.
type Columns struct {
	Text, Time int // a column's index, or -1
	Known      int // how many columns it can use
	// Missing is a field that the options name but the header lacks.
	Missing string
}

// Columns looks at a row of column names.
func (d *Decoder) Columns(header []string) Columns {
	var columns Columns
	index := map[jsonscan.Slot]int{}
	for i, name := range slices.Backward(header) {
		if slot, ok := d.paths.Lookup(name); ok {
			index[slot] = i
			columns.Known++
		}
	}
	common := &d.matcher.rules[slices.IndexFunc(d.matcher.rules, func(r rule) bool { return r.isPost() && r.when+r.whenAny == "" })]
	find := func(wanted ...field) int {
		for _, f := range wanted {
			for _, slot := range common.slots[f] {
				if i, ok := index[slot]; ok {
					return i
				}
			}
		}
		return -1
	}
	columns.Text, columns.Time = find(fieldLongText, fieldText), find(fieldTime)
	for f, path := range (fields{fieldID: d.options.IDField, fieldTime: d.options.TimeField, fieldLabel: d.options.LabelField}) {
		if path != "" && find(field(f)) < 0 {
			columns.Missing = path
		}
	}
	return columns
}
