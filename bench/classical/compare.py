"""Train each recipe and the library that it follows on the same features.

Prints a Markdown table: mean AUC on the dev posts, median seconds to train on
every core, and median rows scored a second on one.
"""

import argparse
import gzip
import json
import random
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean, median
from typing import Any

import numpy as np
from references import REFERENCES, Reference
from scipy.sparse import csr_matrix
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits


@dataclass
class Figures:
    aucs: list[float] = field(default_factory=list)
    train_seconds: list[float] = field(default_factory=list)
    score_seconds: list[float] = field(default_factory=list)

    def add(self, auc: float, train_seconds: float, score_seconds: float) -> None:
        self.aucs.append(auc)
        self.train_seconds.append(train_seconds)
        self.score_seconds.append(score_seconds)


def sample(path: Path, rows: int) -> list[Any]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        lines = list(file)
    return [
        json.loads(line)
        for line in random.Random(1).sample(lines, min(rows, len(lines)))
    ]


def read_features(prefix: Path, columns: int) -> tuple[Any, Any]:
    def array(name: str, dtype: str) -> Any:
        return np.fromfile(f"{prefix}.{name}", dtype=dtype)

    labels = array("labels", "u1")
    parts = (array("values", "<f4"), array("columns", "<i4"), array("starts", "<i4"))
    rows = csr_matrix(parts, shape=(len(labels), columns))
    rows.sort_indices()
    # Each library is fastest when dense features come as a dense array.
    return (rows.toarray() if 2 * rows.nnz > len(labels) * columns else rows), labels


def run_reference(reference: Reference, train: Any, dev: Any, runs: int) -> Figures:
    figures = Figures()
    for seed in range(runs):
        start = time.perf_counter()
        model = reference.make(seed).fit(*train)
        train_seconds = time.perf_counter() - start
        with threadpool_limits(1):
            start = time.perf_counter()
            scores = reference.score(model, dev[0])
            score_seconds = time.perf_counter() - start
        figures.add(roc_auc_score(dev[1], scores), train_seconds, score_seconds)
    return figures


def compare(name: str, options: argparse.Namespace, program: Path) -> str:
    reference = REFERENCES[name]
    data = options.data / (options.language or reference.data)
    request = {
        "recipe": name,
        "settings": reference.settings + options.set,
        "train": sample(data / "train.jsonl.gz", options.rows),
        "dev": sample(data / "dev.jsonl.gz", options.dev_rows),
        "runs": options.runs,
        "folder": str(program.parent),
    }
    result = json.loads(
        subprocess.check_output([program], input=json.dumps(request).encode())
    )
    train = read_features(program.parent / "train", result["columns"])
    dev = read_features(program.parent / "dev", result["columns"])
    ours = Figures()
    for run in result["runs"]:
        ours.add(
            roc_auc_score(dev[1], run["scores"]),
            run["train_seconds"],
            run["score_seconds"],
        )
    both = (ours, run_reference(reference, train, dev, options.runs))
    cells = [
        f"`{name}`",
        reference.library,
        " / ".join(f"{mean(f.aucs):.3f}" for f in both),
        " / ".join(f"{median(f.train_seconds):.3g}" for f in both),
        " / ".join(f"{len(dev[1]) / median(f.score_seconds):,.0f}" for f in both),
        f"{len(dev[1]) / median(run['text_seconds'] for run in result['runs']):,.0f}",
    ]
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="folder with en/ and tamil/")
    parser.add_argument("recipes", nargs="*", default=list(REFERENCES))
    parser.add_argument("--language", help="folder to use for every recipe")
    parser.add_argument("--rows", type=int, default=6000)
    parser.add_argument("--dev-rows", type=int, default=6000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument(
        "--set", action="append", default=[], help="a setting of the features"
    )
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "classical"
        subprocess.run(
            ["go", "build", "-o", program, "."], cwd=Path(__file__).parent, check=True
        )
        print(
            "| Recipe | Reference | AUC | Training, s | Rows a second | Ours with features |"
        )
        print("|---|---|---|---|---|---|")
        for name in options.recipes:
            print(compare(name, options, program), flush=True)


if __name__ == "__main__":
    main()
