"""Measures the bundled models beside fastText, at one rate of false alarms."""

import json
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import peers
from inputs import rows
from sklearn import metrics

ENGLISH = ["numeric", "general", "isarcasm", "ghosh", "riloff"]
BASE_RATES = "0.01,0.05,0.2"


@dataclass(frozen=True)
class Figures:
    auc: float
    recall: float
    f1: float


def evaluate(deadpan: Path, data: Path, corpus: str, *flags: str | Path) -> Any:
    command = [deadpan, "eval", "--data", data / f"{corpus}.jsonl.gz", *flags]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def ours(result: Any) -> Figures:
    return Figures(
        result["auc"], result["sarcastic"]["recall"], result["sarcastic"]["f1"]
    )


def theirs(predict: list[str | Path], data: Path, corpus: str) -> Figures:
    """fastText's figures when it flags 5% of ordinary-dev, as deadpan does."""
    cut = statistics.quantiles(peers.scores(predict, data, "en/ordinary-dev"), n=20)[-1]
    labels = [row["label"] for row in rows(data, corpus)]
    scores = peers.scores(predict, data, corpus)
    flagged = [int(score > cut) for score in scores]
    return Figures(
        metrics.roc_auc_score(labels, scores),
        metrics.recall_score(labels, flagged),
        metrics.f1_score(labels, flagged),
    )


def compare(deadpan: Path, data: Path, work: Path) -> None:
    predict = next(iter(peers.predictors(data, work).values()))
    ordinary = data / "en/ordinary-test.jsonl.gz"
    print("\n| Test set | Posts | AUC | Recall | F1 | fastText's AUC | Its recall |")
    print("|---|---|---|---|---|---|---|")
    precisions = []
    for name in ENGLISH:
        corpus = f"en/test-{name}"
        flags: list[str | Path] = ["--ordinary", ordinary, "--base-rate", BASE_RATES]
        result = evaluate(deadpan, data, corpus, *flags)
        own, peer = ours(result), theirs(predict, data, corpus)
        print(
            f"| `test-{name}` | {result['posts']:,} | {own.auc:.3f} | {own.recall:.3f} "
            f"| {own.f1:.3f} | {peer.auc:.3f} | {peer.recall:.3f} |"
        )
        cells = (f"{rate['precision']['value']:.2f}" for rate in result["base_rates"])
        precisions.append(f"| `test-{name}` | {' | '.join(cells)} |")
    print(f"\n{result['ordinary']['flag_rate']:.2%} of ordinary-test is flagged.\n")
    print("| Recall as on | 1% sarcastic | 5% | 20% |\n|---|---|---|---|")
    print(*precisions, sep="\n")
    print("\n| Test set | Posts | Macro F1 | AUC |\n|---|---|---|---|")
    for corpus in ("tamil/dev", "malayalam/dev"):
        result = evaluate(deadpan, data, corpus)
        print(
            f"| `{corpus}` | {result['posts']:,} "
            f"| {result['macro_f1']:.3f} | {result['auc']:.3f} |"
        )
