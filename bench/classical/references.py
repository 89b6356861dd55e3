"""The library that each recipe follows, with the recipe's settings."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from catboost import CatBoostClassifier
from joblib import cpu_count
from lightgbm import LGBMClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from xgboost import XGBClassifier

TREES = 100
# As many as the recipes give a sparse column. The default of 255 slows the libraries down.
BINS = 17
FIXED_TREES = [f"trees={TREES}", "patience=0"]


def probability(model: Any, rows: Any) -> Any:
    return model.predict_proba(rows)[:, 1]


@dataclass(frozen=True)
class Reference:
    """`make` takes a seed and trains on every core. `score` keeps to one."""

    library: str
    make: Callable[[int], Any]
    score: Callable[[Any, Any], Any]
    settings: list[str] = field(default_factory=list)
    data: str = "en"


SVM = Reference(
    "scikit-learn",
    lambda _: SVC(C=1.0, gamma="scale", cache_size=256),
    lambda model, rows: model.decision_function(rows),
)

REFERENCES = {
    "svm": SVM,
    "knn": Reference("scikit-learn", lambda _: KNeighborsClassifier(3), probability),
    "forest": Reference(
        "scikit-learn",
        lambda seed: RandomForestClassifier(10, n_jobs=-1, random_state=seed),
        lambda model, rows: probability(model.set_params(n_jobs=1), rows),
    ),
    "liebrecht": SVM,
    "gonzalez-ibanez": SVM,
    "buschmeier": SVM,
    "joshi": SVM,
    "boost-depthwise": Reference(
        "XGBoost",
        lambda seed: XGBClassifier(n_estimators=TREES, max_bin=BINS, random_state=seed),
        lambda model, rows: probability(model.set_params(n_jobs=1), rows),
        FIXED_TREES,
        "tamil",
    ),
    "boost-leafwise": Reference(
        "LightGBM",
        lambda seed: LGBMClassifier(
            n_estimators=TREES, max_bin=BINS, n_jobs=-1, random_state=seed, verbose=-1
        ),
        lambda model, rows: model.booster_.predict(rows, num_threads=1),
        FIXED_TREES,
        "tamil",
    ),
    "boost-symmetric": Reference(
        "CatBoost",
        lambda seed: CatBoostClassifier(
            iterations=TREES,
            learning_rate=0.2,
            border_count=BINS - 1,
            # The recipe neither samples rows nor adds noise, and takes one Newton step a leaf.
            bootstrap_type="No",
            random_strength=0,
            score_function="L2",
            leaf_estimation_iterations=1,
            boost_from_average=True,
            random_seed=seed,
            thread_count=cpu_count(),
            verbose=False,
            allow_writing_files=False,
        ),
        lambda model, rows: model.predict_proba(rows, thread_count=1)[:, 1],
        FIXED_TREES,
        "tamil",
    ),
}
