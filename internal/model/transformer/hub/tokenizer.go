package hub

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/deadpan/deadpan/internal/model/transformer/subword"
)

// tokenizerFile is the part of tokenizer.json that BERT and RoBERTa use.
type tokenizerFile struct {
	Added      []addedToken `json:"added_tokens"`
	Normalizer struct {
		Type         string `json:"type"`
		Lowercase    bool   `json:"lowercase"`
		StripAccents *bool  `json:"strip_accents"`
		Chinese      bool   `json:"handle_chinese_chars"`
	} `json:"normalizer"`
	Splitter struct {
		Type        string `json:"type"`
		PrefixSpace bool   `json:"add_prefix_space"`
	} `json:"pre_tokenizer"`
	Model struct {
		Vocabulary map[string]int32 `json:"vocab"`
		Merges     []mergeRule      `json:"merges"`
	} `json:"model"`
}

type addedToken struct {
	ID        int32  `json:"id"`
	Text      string `json:"content"`
	TrimLeft  bool   `json:"lstrip"`
	TrimRight bool   `json:"rstrip"`
}

// mergeRule is written as "a b" or, in newer files, as ["a", "b"].
type mergeRule [2]string

func (m *mergeRule) UnmarshalJSON(data []byte) error {
	var joined string
	if json.Unmarshal(data, &joined) != nil {
		return json.Unmarshal(data, (*[2]string)(m))
	}
	m[0], m[1], _ = strings.Cut(joined, " ")
	return nil
}

func readTokenizer(ctx context.Context, from source, architecture string) (subword.Spec, error) {
	var file tokenizerFile
	err := from.readJSON(ctx, "tokenizer.json", &file)
	if errors.Is(err, fs.ErrNotExist) {
		if err = file.readOlderFiles(ctx, from, architecture); errors.Is(err, fs.ErrNotExist) {
			err = errors.New("it has neither tokenizer.json, nor vocab.txt, nor vocab.json with merges.txt")
		}
	}
	if err != nil {
		return subword.Spec{}, err
	}
	return file.spec()
}

// readOlderFiles fills f from the files that came before tokenizer.json.
func (f *tokenizerFile) readOlderFiles(ctx context.Context, from source, architecture string) error {
	options := struct {
		Lowercase    bool  `json:"do_lower_case"`
		StripAccents *bool `json:"strip_accents"`
		Chinese      bool  `json:"tokenize_chinese_chars"`
		PrefixSpace  bool  `json:"add_prefix_space"`
	}{Lowercase: true, Chinese: true}
	if err := from.readJSON(ctx, "tokenizer_config.json", &options); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	list, special := "vocab.txt", []string{"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"}
	if architecture == "roberta" {
		list, special = "merges.txt", []string{"<s>", "<pad>", "</s>", "<unk>", "<mask>"}
	}
	data, err := from.read(ctx, list)
	if err != nil {
		return err
	}
	lines := strings.Split(strings.TrimSuffix(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n"), "\n")
	if architecture == "roberta" {
		f.Splitter.Type, f.Splitter.PrefixSpace = "ByteLevel", options.PrefixSpace
		for _, line := range lines {
			if left, right, _ := strings.Cut(line, " "); left != "#version:" {
				f.Model.Merges = append(f.Model.Merges, mergeRule{left, right})
			}
		}
		err = from.readJSON(ctx, "vocab.json", &f.Model.Vocabulary)
	} else {
		f.Splitter.Type, f.Normalizer.Type, f.Model.Vocabulary = "BertPreTokenizer", "BertNormalizer", map[string]int32{}
		f.Normalizer.Lowercase, f.Normalizer.StripAccents, f.Normalizer.Chinese = options.Lowercase, options.StripAccents, options.Chinese
		for id, piece := range lines {
			f.Model.Vocabulary[piece] = int32(id)
		}
	}
	for _, text := range special {
		if id, ok := f.Model.Vocabulary[text]; ok {
			f.Added = append(f.Added, addedToken{ID: id, Text: text, TrimLeft: text == "<mask>"})
		}
	}
	return err
}

func (f *tokenizerFile) spec() (spec subword.Spec, err error) {
	ids := f.Model.Vocabulary
	if ids == nil {
		return spec, errors.New("its tokeniser has no vocabulary")
	}
	for _, added := range f.Added {
		ids[added.Text] = added.ID
		spec.Added = append(spec.Added, subword.Added{Text: added.Text, ID: added.ID, TrimLeft: added.TrimLeft, TrimRight: added.TrimRight})
	}
	for piece, id := range ids {
		if id < 0 || int(id) >= 2*len(ids) {
			return spec, fmt.Errorf("its tokeniser gives piece %q the id %d", piece, id)
		}
		if missing := int(id) + 1 - len(spec.Pieces); missing > 0 {
			spec.Pieces = slices.Grow(spec.Pieces, missing)[:id+1]
		}
		spec.Pieces[id] = piece
	}
	find := func(piece string) int32 {
		id, ok := ids[piece]
		if !ok {
			err = fmt.Errorf("its vocabulary lacks %q", piece)
		}
		return id
	}
	switch n := f.Normalizer; {
	case f.Splitter.Type == "BertPreTokenizer" && n.Type == "BertNormalizer":
		spec.Kind, spec.First, spec.Last, spec.Unknown = subword.WordPiece, find("[CLS]"), find("[SEP]"), find("[UNK]")
		spec.Lowercase, spec.StripAccents, spec.SplitChinese = n.Lowercase, n.Lowercase, n.Chinese
		if n.StripAccents != nil {
			spec.StripAccents = *n.StripAccents
		}
	case f.Splitter.Type == "ByteLevel" && n.Type == "":
		spec.Kind, spec.First, spec.Last, spec.PrefixSpace = subword.BytePair, find("<s>"), find("</s>"), f.Splitter.PrefixSpace
		for _, rule := range f.Model.Merges {
			spec.Merges = append(spec.Merges, [2]int32{find(rule[0]), find(rule[1])})
		}
	default:
		err = fmt.Errorf("a tokeniser with normalizer %q and pre_tokenizer %q is not supported, only BERT's WordPiece and RoBERTa's byte-level BPE", n.Type, f.Splitter.Type)
	}
	return spec, err
}
