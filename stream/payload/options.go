package payload

import (
	"fmt"
	"time"

	"github.com/deadpan/deadpan/stream/internal/jsonscan"
)

// Limits, all well above anything real. Past one, a record is rejected.
const (
	MaxRecordBytes = 16 << 20
	MaxTextBytes   = 256 << 10
	MaxDepth       = jsonscan.MaxDepth
	MaxItems       = 100_000 // posts in one record
	MaxKeptFields  = 100
)

// ErrTooLarge rejects a record of more than MaxRecordBytes.
var ErrTooLarge = fmt.Errorf("the record is larger than the limit of %d MiB", MaxRecordBytes>>20)

// Options say how payloads are read. The zero value reads every known shape.
type Options struct {
	// These are paths such as "data.body". Each replaces the known places of its field.
	TextField, IDField, TimeField, LabelField string
	// IDPrefix goes before every post's id, and every reference to one.
	IDPrefix string
	// TimeFormat comes from ParseTimeFormat.
	TimeFormat TimeFormat
	// Timezone is the zone of dates that name none, or an ambiguous one.
	Timezone *time.Location
	// Keep lists at most MaxKeptFields paths for Post.Extra. "." is the whole payload.
	Keep []string
	// NoText keeps the posts' words out of errors and kept fields.
	NoText bool
	// Registry, if not nil, reads values that a Schema Registry has framed.
	Registry *Registry
}

// NamesFields reports whether the options are needed to read the same post
// from the same payload.
func (o *Options) NamesFields() bool {
	return o.TextField+o.IDField+o.TimeField+o.LabelField+o.IDPrefix != "" || o.TimeFormat != "" || o.Timezone != nil
}
