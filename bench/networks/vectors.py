"""Train word2vec with deadpan and gensim on the same tokens, on every core.

Quality is the dev AUC of a logistic regression on each post's mean vector.
gensim reads deadpan's vectors from both formats.
"""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from driver import deadpan, posts, print_header, print_row
from gensim.models import KeyedVectors, Word2Vec
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score


def features(vectors: Any, sentences: list[list[str]]) -> Any:
    rows = ([vectors.key_to_index[w] for w in s if w in vectors] for s in sentences)
    return np.array([vectors.vectors[r].sum(0) / max(len(r), 1) for r in rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder that holds en/")
    data = parser.parse_args().data
    train, dev = posts(data, "en/train"), posts(data, "en/dev")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        answer = deadpan(recipe="word2vec", train=train, dev=dev, folder=name)
        ours = KeyedVectors.load_word2vec_format(folder / "vectors.bin", binary=True)
        text = KeyedVectors.load_word2vec_format(folder / "vectors.txt")
        assert np.array_equal(ours.vectors, text.vectors)

        # gensim is fastest from a file.
        tokens = folder / "tokens.txt"
        tokens.write_text("\n".join(map(" ".join, answer["train"])), encoding="utf-8")
        started = time.perf_counter()
        theirs = Word2Vec(corpus_file=str(tokens), sg=1, workers=answer["workers"]).wv
        gensim_seconds = time.perf_counter() - started

    print_header("Trainer", "Words", "Seconds", "AUC")
    for name, vectors, seconds in (
        ("deadpan", ours, answer["seconds"]),
        ("gensim", theirs, gensim_seconds),
    ):
        rows = 30_000
        model = LogisticRegression(max_iter=500).fit(
            features(vectors, answer["train"][:rows]),
            [p["label"] for p in train[:rows]],
        )
        scores = model.decision_function(features(vectors, answer["dev"]))
        auc = roc_auc_score([p["label"] for p in dev], scores)
        print_row(name, f"{len(vectors):,}", f"{seconds:.1f}", f"{auc:.3f}")


if __name__ == "__main__":
    main()
