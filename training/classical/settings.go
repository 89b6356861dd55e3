package classical

import (
	"slices"

	"github.com/deadpan/deadpan/internal/feature"
	"github.com/deadpan/deadpan/training/recipe"
	"github.com/deadpan/deadpan/training/smote"
)

var (
	deviationsSetting = recipe.Setting{
		Name: "deviations", Default: 2.58, Min: 0, Max: 100, Grid: []string{"0.5", "1", "2.58"},
		Help: "standard deviations from an entry's mean within which a number matches",
	}
	probesSetting = recipe.Setting{
		Name: "probes", Default: 16, Min: 1, Max: 10_000,
		Help: "clusters searched for the closest entry; there are as many as the root of the entries, and searching all is exact",
	}
)

func vocabularySettings(dim int) []recipe.Setting {
	return []recipe.Setting{
		{Name: "dim", Default: dim, Min: 1, Max: feature.MaxDim, Help: "dimensions of the word vectors that are trained"},
		{Name: "vectors", Default: "", Help: "word2vec or GloVe file to use; if empty, vectors are trained on the training and unlabelled posts"},
		{Name: "terms", Default: 20_000, Min: 1, Max: 5_000_000, Help: "most word vectors, and most terms in each group of n-grams; the commonest stay"},
	}
}

func withFeatures(groups string, dim int, own ...recipe.Setting) []recipe.Setting {
	features := recipe.Setting{
		Name: "features", Default: groups,
		Help: "groups joined by +: S, P, E, value, unit, embedding, tfidf, words, characters, unigrams, ngrams, categories, markers, pragmatic, incongruity, phrases",
	}
	return slices.Concat(own, []recipe.Setting{features, smote.Setting}, vocabularySettings(dim))
}

func maxRowsSetting(rows int) recipe.Setting {
	return recipe.Setting{Name: "max-rows", Default: rows, Min: 10, Max: 10_000_000, Help: "more training posts than this are sampled down to it, each class in proportion"}
}

func svmSettings(groups string, dim int) []recipe.Setting {
	return withFeatures(groups, dim,
		recipe.Setting{Name: "c", Default: 1.0, Min: 1e-4, Max: 1e4, Grid: []string{"0.3", "1", "3", "10"}, Help: "cost of a row on the wrong side of the margin"},
		recipe.Setting{Name: "gamma", Default: 1.0, Min: 1e-4, Max: 1e4, Grid: []string{"0.3", "1", "3"}, Help: "the kernel's narrowness, in multiples of 1 / (columns × variance)"},
		maxRowsSetting(20_000))
}

func knnSettings() []recipe.Setting {
	return withFeatures("embedding", 50,
		recipe.Setting{Name: "k", Default: 3, Min: 1, Max: 1000, Grid: []string{"3", "7", "15", "31"}, Help: "neighbours that vote"},
		maxRowsSetting(50_000))
}

func minRowsSetting(rows int, grid ...string) recipe.Setting {
	return recipe.Setting{Name: "min-rows", Default: rows, Min: 1, Max: 1_000_000, Grid: grid, Help: "fewest rows in a leaf; never more than a tenth of all rows"}
}

func forestSettings() []recipe.Setting {
	return withFeatures("embedding", 100,
		recipe.Setting{Name: "trees", Default: 10, Min: 1, Max: 10_000, Grid: []string{"10", "50", "200"}, Help: "trees in the forest"},
		recipe.Setting{Name: "depth", Default: 0, Min: 0, Max: 10_000, Help: "greatest depth of a tree; 0 for no limit"},
		minRowsSetting(1, "1", "5"))
}

func boosterSettings(learningRate float64, own ...recipe.Setting) []recipe.Setting {
	return withFeatures("tfidf", 100, append(own,
		recipe.Setting{Name: "trees", Default: 500, Min: 1, Max: 100_000, Help: "most trees"},
		recipe.Setting{Name: "learning-rate", Default: learningRate, Min: 1e-4, Max: 100, Grid: []string{"0.05", "0.1", "0.3"}, Help: "share of each tree's step that is taken"},
		recipe.Setting{Name: "patience", Default: 20, Min: 0, Max: 100_000, Help: "trees without a lower loss on the dev posts before stopping; 0 grows them all"})...)
}

func depthSetting() recipe.Setting {
	return recipe.Setting{Name: "depth", Default: 6, Min: 1, Max: 16, Grid: []string{"4", "6", "8"}, Help: "greatest depth of a tree"}
}

func l2Setting(l2, least float64) recipe.Setting {
	return recipe.Setting{Name: "l2", Default: l2, Min: least, Max: 1e6, Help: "penalty on the square of a leaf's value"}
}

func minHessianSetting(hessian float64) recipe.Setting {
	return recipe.Setting{Name: "min-hessian", Default: hessian, Min: 1e-6, Max: 1e6, Help: "least sum of p(1-p) over the rows of a leaf"}
}

func depthwiseSettings() []recipe.Setting {
	return boosterSettings(0.3, depthSetting(), l2Setting(1, 0), minHessianSetting(1))
}

func leafwiseSettings() []recipe.Setting {
	return boosterSettings(0.1,
		recipe.Setting{Name: "leaves", Default: 31, Min: 2, Max: 4096, Grid: []string{"15", "31", "63"}, Help: "most leaves in a tree"},
		l2Setting(0, 0), minHessianSetting(1e-3), minRowsSetting(20))
}

func symmetricSettings() []recipe.Setting {
	return boosterSettings(0.2, depthSetting(), l2Setting(3, 1e-3))
}
