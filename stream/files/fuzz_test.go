package files

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/deadpan/deadpan/stream"
	"github.com/deadpan/deadpan/stream/payload"
)

// fuzzFile reads data as a file, checking that no two posts share an id made
// from their place, and that each can be passed on as JSON.
func fuzzFile(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	pipeline := stream.NewPipeline(nil, stream.Options{Raw: true, Payload: payload.Options{IDField: "absent"}})
	f.Fuzz(func(t *testing.T, data []byte) {
		source, err := Open([]string{"-"}, Options{Stdin: bytes.NewReader(data)})
		if err != nil {
			t.Fatal(err)
		}
		defer source.Close()
		seen := map[string]bool{}
		var batch stream.Batch
		for err == nil {
			batch.Reset()
			if err = source.Read(t.Context(), &batch); err != nil && !errors.Is(err, io.EOF) {
				t.Fatal(err)
			}
			pipeline.Process(&batch)
			for i := range batch.Outcomes {
				outcome := &batch.Outcomes[i]
				if outcome.Kind != stream.Labelled {
					continue
				}
				if id := outcome.Post.ID; !json.Valid(batch.Record(outcome)) || seen[id] && !strings.Contains(id, "/") { // an archive may repeat a name
					t.Fatalf("a second or invalid record: %s", batch.Record(outcome))
				}
				seen[outcome.Post.ID] = true
			}
		}
	})
}

// FuzzText reaches the readers of JSON, scripts, tables and plain text.
func FuzzText(f *testing.F) {
	seeds := append(accountArchive(), "\xff\xfei\x00d\x00", "text,date\na,02-03-2020\nb,16-03-2020\n", "0,1,Mon Apr 06 22:19:45 PDT 2009,q,ana,x\n")
	for _, layouts := range []map[string]string{jsonLayouts, tableLayouts} {
		for _, content := range layouts {
			seeds = append(seeds, content)
		}
	}
	fuzzFile(f, seeds...)
}

// FuzzContainers reaches compression, tar, zip, account archives and Parquet.
func FuzzContainers(f *testing.F) {
	lines := jsonLayouts["lines"]
	fuzzFile(f, compressed(f, ".gz", lines), compressed(f, ".zst", lines), compressed(f, ".bz2", lines), parquetSample(f),
		zipped(f, accountArchive()[:12]...), tarred(f, accountArchive()[:10]...), tarred(f, "a.csv", tableLayouts["clean"]))
}
