// Package classical trains the papers' rules, classical learners and boosters.
package classical

import (
	"context"
	"slices"

	"github.com/deadpan/deadpan/internal/feature"
	"github.com/deadpan/deadpan/internal/model"
	"github.com/deadpan/deadpan/internal/model/rule"
	"github.com/deadpan/deadpan/training/recipe"
	"github.com/deadpan/deadpan/training/smote"
	"github.com/deadpan/deadpan/training/trees"
)

// System is a choice of features and a learner over them.
type System struct {
	Name, Summary string
	Settings      []recipe.Setting
	Learn         func(ctx context.Context, job *recipe.Job, data *Dataset) (feature.Classifier, error)
}

// Systems are the recipes that learn from feature vectors.
var Systems = []System{
	{"svm", "RBF support vector machine on the mean word vector", svmSettings("embedding", 300), learnSVM},
	{"knn", "vote of the 3 nearest posts by mean word vector", knnSettings(), learnKNN},
	{"forest", "random forest of 10 trees on the mean word vector", forestSettings(), learnForest},
	{"liebrecht", "Liebrecht et al. 2013: SVM on word 1-3-grams", svmSettings("ngrams", 100), learnSVM},
	{"gonzalez-ibanez", "González-Ibáñez et al. 2011: SVM on unigrams, word categories, emoticons and replies", svmSettings("unigrams+categories", 100), learnSVM},
	{"buschmeier", "Buschmeier et al. 2014: SVM on a bag of words and markers of irony", svmSettings("unigrams+markers", 100), learnSVM},
	{"joshi", "Joshi et al. 2015: SVM on unigrams, pragmatic marks and incongruity", svmSettings("unigrams+pragmatic+incongruity+phrases", 100), learnSVM},
	{"boost-depthwise", "boosted trees on TF-IDF, grown by level as in XGBoost", depthwiseSettings(), booster(trees.Depthwise)},
	{"boost-leafwise", "boosted trees on TF-IDF, grown by best leaf as in LightGBM", leafwiseSettings(), booster(trees.Leafwise)},
	{"boost-symmetric", "boosted trees on TF-IDF, one question a level as in CatBoost", symmetricSettings(), booster(trees.Symmetric)},
}

// Recipes are this package's rows of the recipe table.
var Recipes = func() []recipe.Recipe {
	recipes := []recipe.Recipe{
		{
			Name: "rule-exact", Summary: "holds a number against the training post with the most noun-phrase words in common",
			Settings: []recipe.Setting{deviationsSetting}, Train: trainExactRule, Threshold: rule.Threshold,
		},
		{
			Name: "rule-cosine", Summary: "holds a number against the training post whose noun-phrase words are nearest by cosine",
			Settings: slices.Concat([]recipe.Setting{deviationsSetting, probesSetting, smote.Setting}, vocabularySettings(200)), Train: trainCosineRule, Threshold: rule.Threshold,
		},
	}
	for _, system := range Systems {
		recipes = append(recipes, system.Recipe())
	}
	return recipes
}()

// Recipe is the system's row of the recipe table.
func (s System) Recipe() recipe.Recipe {
	return recipe.Recipe{Name: s.Name, Summary: s.Summary, Settings: s.Settings, Train: s.train}
}

func (s System) train(ctx context.Context, job *recipe.Job) (model.Model, error) {
	data, err := NewDataset(ctx, job)
	if err != nil {
		return nil, err
	}
	classifier, err := s.Learn(ctx, job, data)
	if err != nil {
		return nil, err
	}
	return feature.Model{Space: data.Space, Classifier: classifier}, nil
}
