package detector

// Each kind of model registers its loader.
import (
	_ "github.com/deadpan/deadpan/internal/model/fast"
	_ "github.com/deadpan/deadpan/internal/model/knn"
	_ "github.com/deadpan/deadpan/internal/model/neural"
	_ "github.com/deadpan/deadpan/internal/model/rule"
	_ "github.com/deadpan/deadpan/internal/model/svm"
	_ "github.com/deadpan/deadpan/internal/model/transformer"
	_ "github.com/deadpan/deadpan/internal/model/tree"
)
