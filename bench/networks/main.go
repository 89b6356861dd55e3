// Command networks is the Go half of compare.py and vectors.py. It reads a
// request as JSON, trains, and leaves what the peer needs in a folder.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/deadpan/deadpan/internal/labeltag"
	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/corpus"
	"github.com/deadpan/deadpan/training/recipe"
)

type post struct {
	Text  string
	Label int
}

type request struct {
	Recipe   string // or "word2vec"
	Settings []string
	Seed     uint64
	// Stop decides when training stops, and Dev is scored.
	Train, Stop, Dev []post
	// Limit, if set, thins the samples once the vocabulary is chosen.
	Limit  int
	Folder string
}

func main() {
	var asked request
	if err := json.NewDecoder(os.Stdin).Decode(&asked); err != nil {
		log.Fatal(err)
	}
	measure := measureNetwork
	if asked.Recipe == "word2vec" {
		measure = measureVectors
	}
	answer, err := measure(context.Background(), &asked)
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(answer)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func parse(posts []post) (examples []recipe.Example) {
	for _, p := range posts {
		doc := new(tokenize.Doc)
		(&corpus.Post{Text: p.Text}).Parse(doc, labeltag.Default)
		examples = append(examples, recipe.Example{Doc: doc, Sarcastic: p.Label == 1})
	}
	return examples
}
