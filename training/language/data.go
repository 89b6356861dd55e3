package main

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/deadpan/deadpan/internal/language"
	"github.com/deadpan/deadpan/internal/tokenize"
)

const holdOutEvery = 10

// dataset is the text to learn from and to report on.
type dataset struct {
	vocabulary *vocabulary
	tweets     []post // English, but for a few that carry no label
	comments   []post // Tamil and Malayalam, in Latin script
	checks     []check
}

// check is texts that were not learned from.
type check struct {
	name  string
	texts []string
}

func readData(folder string, holdOut bool) (*dataset, error) {
	data := &dataset{vocabulary: newVocabulary()}
	for _, name := range []string{"en/train", "en/unlabelled"} {
		texts, err := readTexts(folder, name)
		if err != nil {
			return nil, err
		}
		data.tweets = data.vocabulary.appendPosts(data.tweets, language.English, texts...)
	}
	dev, err := readTexts(folder, "en/dev")
	if err != nil {
		return nil, err
	}
	data.checks = append(data.checks, check{"en/dev", dev})

	for i, name := range []string{"tamil/train", "malayalam/train"} {
		texts, err := readTexts(folder, name)
		if err != nil {
			return nil, err
		}
		held := check{name: name + ", held out"}
		for row, text := range texts {
			if holdOut && row%holdOutEvery == 0 {
				held.texts = append(held.texts, text)
			} else {
				data.comments = data.vocabulary.appendPosts(data.comments, language.Tamil+language.Language(i), text)
			}
		}
		if holdOut {
			data.checks = append(data.checks, held)
		}
	}
	return data, nil
}

func readTexts(folder, name string) (texts []string, err error) {
	path := filepath.Join(folder, name+".jsonl.gz")
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for rows := json.NewDecoder(unzipped); ; {
		var row struct{ Text string }
		switch err := rows.Decode(&row); {
		case errors.Is(err, io.EOF) && len(texts) > 0:
			return texts, nil
		case err != nil:
			return nil, fmt.Errorf("%s: row %d: %w", path, len(texts)+1, err)
		}
		texts = append(texts, tokenize.DecodeEntities(row.Text))
	}
}
