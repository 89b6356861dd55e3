package payload

import (
	"bytes"
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/deadpan/deadpan/stream/internal/jsonscan"
)

// FuzzDecode reaches the JSON scanner, every shape, dates, HTML, Avro and --keep.
func FuzzDecode(f *testing.F) {
	for _, c := range shapeCases {
		f.Add([]byte(c.value))
	}
	for _, c := range dateCases {
		f.Add([]byte(`{"text":"x","date":"` + c.value + `"}`))
	}
	tweets, tweet := avroTweet(f)
	f.Add(tweet)
	decoders := []*Decoder{
		NewDecoder(Options{Registry: &Registry{schemas: map[uint32]schema{1: {avro: tweets}, 2: {}}}, Keep: []string{"."}}),
		NewDecoder(Options{Keep: []string{"user.id", "data", "text"}, NoText: true, TimeFormat: "2/1/2006 15:04 MST", IDPrefix: "x"}),
	}
	f.Fuzz(func(t *testing.T, value []byte) {
		trimmed := bytes.Trim(value, " \t\r\n")
		length, err := jsonscan.Skip(trimmed)
		lenient := bytes.Contains(value, []byte("NaN")) || bytes.Contains(value, []byte("Infinity"))
		if valid := err == nil && length == len(trimmed); valid != json.Valid(value) && !lenient && bytes.Count(value, []byte("["))+bytes.Count(value, []byte("{")) <= MaxDepth {
			t.Fatalf("the scanner says valid is %v: %v", valid, err)
		}
		for _, decoder := range decoders {
			posts, err := decoder.Decode(nil, value)
			if (err == nil) == (len(posts) == 0) {
				t.Fatalf("%d items, and the error %v", len(posts), err)
			}
			for _, p := range posts {
				if p.Kind == KindPost && !json.Valid([]byte(p.Extra)) || !utf8.ValidString(p.ID+p.Text+p.Author+p.Extra) {
					t.Fatalf("not fit for a record: %+v", p)
				}
			}
		}
	})
}
