package papers

import (
	"context"
	"fmt"
	"slices"

	"github.com/deadpan/deadpan/internal/tokenize"
	"github.com/deadpan/deadpan/training/corpus"
	"github.com/deadpan/deadpan/training/eval"
	"github.com/deadpan/deadpan/training/recipe"
)

// The numerical-sarcasm paper's numeric training sets, and a general one that a
// kernel SVM can learn from in minutes.
const (
	numericSarcastic = 8681
	numericOther     = 42107
	generalEachClass = 10_000
)

type numerical struct {
	*Study
	general, balanced, skewed *dataset
	testGeneral, testNumeric  *dataset
}

// Numerical regenerates Tables 2 to 6 of "Having 2 hours to write a paper is
// fun!" (arXiv 1709.01950).
func (s *Study) Numerical(ctx context.Context) ([]eval.Table, error) {
	n := &numerical{Study: s}
	if n.load(); s.err != nil {
		return nil, s.err
	}
	tables := []eval.Table{n.earlierSystems(ctx), n.featureGroups(ctx), n.allSystems(ctx), n.networkVariants(ctx)}
	return tables, s.err
}

func (n *numerical) load() {
	read := func(name string, labelled bool) []recipe.Example {
		return withoutLinksAndNames(n.read("en/"+name, labelled))
	}
	train, testGeneral, testNumeric := read("train", true), read("test-general", true), read("test-numeric", true)
	train = corpus.Without(train, testGeneral, testNumeric)
	text := slices.Concat(train, read("unlabelled", false))
	n.shuffle(text)
	numeric := slices.DeleteFunc(slices.Clone(train), func(e recipe.Example) bool { return len(e.Doc.Quantities) == 0 })

	n.vectorText = newDataset(atMost(text, n.VectorPosts))
	n.testGeneral, n.testNumeric = newDataset(testGeneral), newDataset(testNumeric)
	n.general = n.draw(train, generalEachClass, generalEachClass)
	n.balanced = n.draw(numeric, numericSarcastic, numericSarcastic)
	n.skewed = n.draw(numeric, numericSarcastic, numericOther)
}

// withoutLinksAndNames cleans as the paper does, but for emoji, which its
// feature group E needs.
func withoutLinksAndNames(examples []recipe.Example) []recipe.Example {
	for _, example := range examples {
		tokens := example.Doc.Tokens
		example.Doc.CopyWithout(example.Doc, func(i int) bool { return tokens[i].Kind == tokenize.Link || tokens[i].Kind == tokenize.Mention })
	}
	return slices.DeleteFunc(examples, func(e recipe.Example) bool { return len(e.Doc.Tokens) == 0 })
}

func (n *numerical) onNumeric(ctx context.Context, name string, train *dataset, vectors bool, settings ...string) *result {
	return n.run(ctx, experiment{recipe: name, settings: settings, vectors: vectors, train: train, tests: []*dataset{n.testNumeric}})[0]
}

func (n *numerical) earlierSystems(ctx context.Context) eval.Table {
	table := eval.Table{
		Title: fmt.Sprintf("Table 2: earlier systems, weighted F1. Trained on %s of any kind; tested on %s without a number and %s with one",
			n.general.describe(), n.testGeneral.describe(), n.testNumeric.describe()),
		Header: []string{"System", "General, paper", "General, here", "AUC", "Numeric, paper", "Numeric, here", "AUC"},
	}
	for _, paper := range []struct {
		recipe           string
		general, numeric float64
	}{{"liebrecht", 0.67, 0.17}, {"gonzalez-ibanez", 0.68, 0.15}, {"buschmeier", 0.69, 0.16}, {"joshi", 0.72, 0.25}} {
		results := n.run(ctx, experiment{recipe: paper.recipe, train: n.general, tests: []*dataset{n.testGeneral, n.testNumeric}})
		table.Rows = append(table.Rows, slices.Concat(
			[]string{paper.recipe, twoPlaces(paper.general)}, results[0].cells(metric("weighted_f1"), auc),
			[]string{twoPlaces(paper.numeric)}, results[1].cells(metric("weighted_f1"), auc)))
	}
	return table
}

func weighted(r *result) string {
	return twoPlaces(r.Plain.WeightedPrecision, r.Plain.WeightedRecall, r.Plain.WeightedF1)
}

func (n *numerical) featureGroups(ctx context.Context) eval.Table {
	table := eval.Table{
		Title:  "Tables 3 to 5: feature groups on numeric posts, weighted P / R / F1. Trained on " + n.balanced.describe(),
		Header: []string{"System", "Features", "Paper", "Here", "AUC"},
	}
	groups := [...]string{"S+P", "S+P+E+value", "S+P+E+value+unit", "embedding"}
	for _, paper := range []struct {
		recipe  string
		figures [len(groups)][3]float64
	}{
		{"svm", [...][3]float64{{0.79, 0.67, 0.70}, {0.78, 0.64, 0.68}, {0.77, 0.62, 0.66}, {0.87, 0.82, 0.83}}},
		{"knn", [...][3]float64{{0.77, 0.61, 0.65}, {0.79, 0.68, 0.71}, {0.77, 0.61, 0.65}, {0.84, 0.70, 0.74}}},
		{"forest", [...][3]float64{{0.78, 0.65, 0.69}, {0.79, 0.68, 0.71}, {0.81, 0.72, 0.75}, {0.85, 0.80, 0.82}}},
	} {
		for i, features := range groups {
			found := n.onNumeric(ctx, paper.recipe, n.balanced, features == "embedding", "features="+features)
			table.Rows = append(table.Rows, append([]string{paper.recipe, features, twoPlaces(paper.figures[i][:]...)}, found.cells(weighted, auc)...))
		}
	}
	return table
}

func sarcasticClass(r *result) string {
	return twoPlaces(r.Plain.Sarcastic.Precision, r.Plain.Sarcastic.Recall, r.Plain.Sarcastic.F1)
}

func (n *numerical) allSystems(ctx context.Context) eval.Table {
	table := eval.Table{
		Title:  "Table 6: every system on numeric posts. Rules and classical models trained on " + n.balanced.describe() + ", networks on " + n.skewed.describe(),
		Header: []string{"System", "Sarcastic P / R / F1, paper", "Here", "Weighted F1, paper", "Here", "AUC"},
	}
	for _, paper := range []struct {
		recipe                          string
		train                           *dataset
		precision, recall, f1, weighted float64
	}{
		{"rule-exact", n.balanced, 0.53, 0.39, 0.45, 0.82},
		{"rule-cosine", n.balanced, 0.44, 0.28, 0.34, 0.79},
		{"svm", n.balanced, 0.50, 0.80, 0.61, 0.83},
		{"knn", n.balanced, 0.36, 0.81, 0.50, 0.74},
		{"forest", n.balanced, 0.47, 0.74, 0.57, 0.82},
		{"cnn-ff", n.skewed, 0.88, 0.71, 0.79, 0.93},
		{"cnn-lstm-ff", n.skewed, 0.82, 0.72, 0.77, 0.92},
		{"lstm-ff", n.skewed, 0.76, 0.68, 0.72, 0.90},
	} {
		found := n.onNumeric(ctx, paper.recipe, paper.train, paper.recipe != "rule-exact")
		table.Rows = append(table.Rows, slices.Concat(
			[]string{paper.recipe, twoPlaces(paper.precision, paper.recall, paper.f1)}, found.cells(sarcasticClass),
			[]string{twoPlaces(paper.weighted)}, found.cells(metric("weighted_f1"), auc)))
	}
	return table
}

func (n *numerical) networkVariants(ctx context.Context) eval.Table {
	table := eval.Table{
		Title:  fmt.Sprintf("The networks' sarcastic F1, by how embeddings start and on the classical models' balanced set. All word vectors are from %d posts", len(n.vectorText.examples)),
		Header: []string{"System", "Random", "AUC", "word2vec", "AUC", "word2vec, balanced set", "AUC"},
	}
	for _, name := range []string{"cnn-ff", "cnn-lstm-ff", "lstm-ff"} {
		table.Rows = append(table.Rows, slices.Concat([]string{name},
			n.onNumeric(ctx, name, n.skewed, false, "embedding=random", "vectors=").cells(metric("f1"), auc),
			n.onNumeric(ctx, name, n.skewed, true).cells(metric("f1"), auc),
			n.onNumeric(ctx, name, n.balanced, true).cells(metric("f1"), auc)))
	}
	return table
}
