package language

import (
	"testing"

	"github.com/deadpan/deadpan/internal/tokenize"
)

var sink Language

// BenchmarkIdentify times the gate on real posts. As in the pipeline, a post's
// tokens are in the cache when the gate reads them; "parse" is there for scale.
func BenchmarkIdentify(b *testing.B) {
	for _, name := range []string{"en/ordinary-test", "en/test-general", "tamil/dev"} {
		texts := readCorpus(b, name)
		docs := make([]*tokenize.Doc, len(texts))
		for i, text := range texts {
			docs[i] = tokenize.Parse(text)
		}
		b.Run(name+"/gate", func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				sink = Identify(docs[i%len(docs)], "")
			}
		})
		b.Run(name+"/parse", func(b *testing.B) {
			var doc tokenize.Doc
			for i := 0; b.Loop(); i++ {
				doc.Parse(texts[i%len(texts)])
			}
		})
		b.Run(name+"/both", func(b *testing.B) {
			var doc tokenize.Doc
			for i := 0; b.Loop(); i++ {
				doc.Parse(texts[i%len(texts)])
				sink = Identify(&doc, "")
			}
		})
	}
}
