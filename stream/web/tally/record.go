package tally

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"time"
	"unique"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"github.com/go-faster/jx"

	"github.com/deadpan/deadpan/detector"
)

var errNotResult = errors.New("not a result record: it has no id or no label")

const (
	// A post dated further in the future has a wrong clock, and would stretch every chart.
	clockSlack = 5 * time.Minute
	maxTerms   = 200
	undated    = math.MinInt64
)

// recordReader reads result records on one goroutine.
type recordReader struct {
	decoder jx.Decoder
	scratch []byte

	id, author, authorID, text, createdAt, retweetOf string
	evidence                                         []byte
	kind                                             Kind
	score                                            float64
	terms                                            []byte
	termCount                                        int
}

func (r *recordReader) read(value []byte, now time.Time) (*Post, error) {
	*r = recordReader{decoder: r.decoder, scratch: r.scratch[:0], terms: append(r.terms[:0], ' ')}
	r.decoder.ResetBytes(value)
	if err := r.decoder.ObjBytes(r.readField); err != nil {
		return nil, err
	}
	if r.id == "" || !slices.Contains([]detector.Label{detector.Sarcastic, detector.NotSarcastic, detector.Unscored}, r.kind.Label) {
		return nil, errNotResult
	}
	// unique.Make and Join copy the strings out of the scratch memory.
	post := &Post{key: xxhash.Sum64String(r.id), at: undated, added: now.UnixMilli(), kind: unique.Make(r.kind), score: float32(r.score)}
	if r.retweetOf != "" {
		post.original = xxhash.Sum64String(r.retweetOf)
	}
	if created, err := time.Parse(time.RFC3339, r.createdAt); err == nil && created.Before(now.Add(clockSlack)) {
		post.at = created.UnixMilli()
	}
	if r.kind.Label != detector.Sarcastic {
		r.evidence = nil
	}
	fields := [...]string{
		idField: r.id, authorField: cmp.Or(r.author, r.authorID), termsField: view(r.terms), evidenceField: view(r.evidence), textField: r.text,
	}
	post.fields = strings.Join(fields[:], "")
	end := 0
	for i := range post.ends {
		end += len(fields[i])
		post.ends[i] = uint32(end)
	}
	return post, nil
}

func (r *recordReader) readField(d *jx.Decoder, key []byte) (err error) {
	if d.Next() == jx.Null {
		return d.Null()
	}
	switch string(key) {
	case "id":
		return r.readString(&r.id)
	case "author":
		return r.readString(&r.author)
	case "author_id":
		return r.readString(&r.authorID)
	case "text":
		return r.readString(&r.text)
	case "created_at":
		return r.readString(&r.createdAt)
	case "retweet_of":
		return r.readString(&r.retweetOf)
	case "label":
		return r.readString((*string)(&r.kind.Label))
	case "decided_by":
		return r.readString((*string)(&r.kind.DecidedBy))
	case "route":
		return r.readString((*string)(&r.kind.Route))
	case "lang":
		return r.readString(&r.kind.Lang)
	case "model":
		return r.readString(&r.kind.Model)
	case "score":
		r.score, err = d.Float64()
	case "threshold":
		r.kind.Threshold, err = d.Float64()
	case "evidence":
		r.evidence, err = d.Raw()
	case "hashtags":
		return d.Arr(func(*jx.Decoder) error { return r.readTerm(hashtagSign) })
	case "mentions":
		return d.Arr(func(*jx.Decoder) error { return r.readTerm(mentionSign) })
	case "numbers":
		return d.Arr(func(d *jx.Decoder) error { return d.ObjBytes(r.readNumberField) })
	case "flags":
		return d.Arr(func(d *jx.Decoder) error {
			flag, err := d.StrBytes()
			r.kind.Retweet = r.kind.Retweet || string(flag) == "retweet"
			return err
		})
	default:
		return d.Skip()
	}
	return err
}

func (r *recordReader) readNumberField(d *jx.Decoder, key []byte) error {
	if string(key) != "unit" || d.Next() == jx.Null {
		return d.Skip()
	}
	return r.readTerm(unitSign)
}

// readString leaves a view of the scratch memory, valid until the next record.
func (r *recordReader) readString(into *string) (err error) {
	start := len(r.scratch)
	if r.scratch, err = r.decoder.StrAppend(r.scratch); err == nil {
		*into = view(r.scratch[start:])
	}
	return err
}

func (r *recordReader) readTerm(sign byte) error {
	name, err := r.decoder.StrBytes()
	if err != nil || len(name) == 0 || r.termCount == maxTerms {
		return err
	}
	r.termCount++
	before := len(r.terms)
	r.terms = append(append(append(r.terms, sign), name...), ' ')
	if bytes.IndexByte(name, ' ') >= 0 || bytes.Contains(r.terms[:before], r.terms[before-1:]) {
		r.terms = r.terms[:before]
	}
	return nil
}

func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
