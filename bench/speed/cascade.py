"""Plots accuracy against speed, from fastText to a transformer alone."""

import json
import random
import subprocess
from dataclasses import dataclass
from pathlib import Path

import peers
from accuracy import Figures, evaluate, ours, theirs
from inputs import as_json, rows, tokenised, write
from matplotlib.figure import Figure
from timing import Command, medians

TEST = "en/test-isarcasm"
DOUBTS = ["0.4", "0.8"]


@dataclass(frozen=True)
class Point:
    figures: Figures
    rate: float
    handed_on: float | None = None


def rate(command: list[str | Path], many: Path, one: Path, rounds: int) -> float:
    """Posts a second on one core, without the start."""
    runs = {"many": Command([*command, many]), "one": Command([*command, one])}
    times = medians(runs, rounds)
    posts = many.read_bytes().count(b"\n")
    return posts / (times["many"].seconds - times["one"].seconds)


def measure(
    deadpan: Path, teacher: Path, data: Path, work: Path, rounds: int
) -> dict[str, Point]:
    def ordinary(count: int) -> Path:
        posts = random.Random(1).choices(list(rows(data, "en/ordinary-test")), k=count)
        return write(work / f"drawn-{count}.jsonl", as_json(posts))

    def ours_with(count: int, *flags: str | Path) -> Point:
        replay = [deadpan, "replay", *flags]
        run = subprocess.run(
            [*replay, ordinary(count)], capture_output=True, check=True
        )
        models = [json.loads(line)["model"] or "" for line in run.stdout.splitlines()]
        return Point(
            ours(evaluate(deadpan, data, TEST, *flags)),
            rate(replay, ordinary(count), ordinary(1), rounds),
            sum(model.startswith("transformer") for model in models) / count,
        )

    posts = map(tokenised, rows(data, "en/ordinary-test", 100_000))
    text = write(work / "ordinary.txt", posts)
    points = {
        name: Point(
            theirs(predict, data, TEST), rate(predict, text, ordinary(1), rounds)
        )
        for name, predict in peers.predictors(data, work).items()
    }
    points["The bundled model"] = ours_with(100_000)
    for doubt in DOUBTS:
        flags: list[str | Path] = ["--second-stage", teacher, "--doubt", doubt]
        points[f"Cascade, doubt {doubt}"] = ours_with(3000, *flags)
    points["The teacher alone"] = ours_with(400, "--model", teacher)
    return points


def plot(points: dict[str, Point], path: Path) -> None:
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    axes = figure.add_subplot(xscale="log")
    for (name, point), marker in zip(points.items(), "sDo^v*", strict=True):
        axes.scatter(point.rate, point.figures.f1, s=80, marker=marker, label=name)
    axes.set_xlabel("Ordinary tweets a second on one core")
    axes.set_ylabel("Sarcastic F1 on iSarcasmEval")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower left")
    figure.savefig(path, dpi=100)


def compare(deadpan: Path, teacher: Path, data: Path, work: Path, rounds: int) -> None:
    points = measure(deadpan, teacher, data, work, rounds)
    print("\n| System | F1 | AUC | Ordinary tweets to the teacher | Tweets a second |")
    print("|---|---|---|---|---|")
    for name, p in points.items():
        share = "" if p.handed_on is None else f"{p.handed_on:.1%}"
        print(
            f"| {name} | {p.figures.f1:.3f} | {p.figures.auc:.3f} "
            f"| {share} | {p.rate:,.0f} |"
        )
    plot(points, work / "cascade.png")
    print(f"\nThe plot is {work / 'cascade.png'}.")
