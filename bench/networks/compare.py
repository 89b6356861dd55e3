"""Compare each network with its PyTorch twin, and cnn-ff with ONNX Runtime.

accuracy  trains both on the same encoded posts and first embeddings, and gives
          the mean AUC on the dev posts. It also scores with deadpan's weights
          in the twin, which shows that the two compute the same function.
speed     gives median posts a second. deadpan trains on one core and PyTorch
          on all; both score on one, the peers in batches sorted by length.
"""

import argparse
import io
import os
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median
from typing import Any

import numpy as np
import onnxruntime
import torch
from driver import deadpan, posts, print_header, print_row
from fitting import batches, by_length, fit, predict
from sklearn.metrics import roc_auc_score
from twin import Batch, Twin

CORPORA = {
    "cnn-ff": "en",
    "lstm-ff": "en",
    "cnn-lstm-ff": "en",
    "lstm-stack": "tamil",
    "lstm-stack prepad=false": "tamil",
    "gru-stack": "tamil",
}


def run(system: str, data: Path, rows: int | None, *more: str, **request: Any) -> Any:
    recipe, *settings = system.split()
    train = posts(data, f"{CORPORA[system]}/train")
    return deadpan(
        recipe=recipe,
        settings=[*settings, *more],
        stop=train[:1000],
        train=train[1000:][:rows],
        dev=posts(data, f"{CORPORA[system]}/dev"),
        **request,
    )


def accuracy(system: str, data: Path, folder: Path, seeds: int) -> None:
    torch.set_num_threads(1)
    ours, theirs, gaps = [], [], []
    for seed in range(1, seeds + 1):
        problem = run(system, data, 6000, seed=seed, folder=str(folder))
        order = by_length(problem["dev"])
        dev = [problem["dev"][i] for i in order]
        labels, scores = [s["Sarcastic"] for s in dev], np.array(problem["scores"])
        twin, _ = fit(problem, folder, seed)
        ready = batches(dev, twin.shape, 256)
        ours.append(roc_auc_score(labels, scores[order]))
        theirs.append(roc_auc_score(labels, predict(twin, ready)))
        twin.take_weights(folder)
        gaps.append(np.abs(predict(twin, ready) - scores[order]).max())
    print_row(
        f"`{system}`",
        f"{mean(ours):.3f}",
        f"{mean(theirs):.3f}",
        f"{mean(ours) - mean(theirs):+.3f}",
        f"{max(gaps):.1g}",
    )


def onnx_scorer(twin: Twin, example: Batch) -> Callable[[list[Batch]], Any]:
    exported = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            twin.eval(),
            (example.rows,),
            exported,
            input_names=["rows"],
            dynamic_axes={"rows": {0: "batch"}},
            dynamo=False,
        )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(exported.getvalue(), options)
    return lambda ready: [session.run(None, {"rows": b.rows.numpy()}) for b in ready]


def best_rate(score: Callable[[list[Batch]], Any], dev: list[Any], shape: Any) -> float:
    """Posts a second at the batch size that suits the peer better."""
    rates = []
    for size in (32, 256):
        ready, seconds = batches(dev, shape, size), []
        for _ in range(3):
            started = time.perf_counter()
            score(ready)
            seconds.append(time.perf_counter() - started)
        rates.append(len(dev) / median(seconds))
    return max(rates)


def speed(system: str, data: Path, folder: Path) -> None:
    # The whole corpus chooses the vocabulary, so that the tables have their real size.
    rows, settings = 2048, ("embedding=random", "epochs=3")
    problem = run(system, data, None, *settings, limit=rows, folder=str(folder))
    torch.set_num_threads(os.cpu_count() or 1)
    twin, seconds = fit(problem, folder, 1)
    torch.set_num_threads(1)

    def report(task: str, peer: str, ours: float, theirs: float) -> None:
        figures = f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}×"
        print_row(f"`{system}`", task, peer, *figures)

    ours = rows / median(problem["epoch_seconds"])
    report("train", "PyTorch", ours, rows / median(seconds))
    ours = len(problem["dev"]) / median(problem["score_seconds"])
    padded = twin.shape.get("prepad") or twin.banks
    dev = problem["dev"][: 1024 if padded else None]
    dev = [dev[i] for i in by_length(dev)]
    theirs = best_rate(lambda ready: predict(twin, ready), dev, twin.shape)
    report("score", "PyTorch", ours, theirs)
    if system == "cnn-ff":
        score = onnx_scorer(twin, batches(dev, twin.shape, 32)[0])
        report("score", "ONNX Runtime", ours, best_rate(score, dev, twin.shape))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=["accuracy", "speed"])
    parser.add_argument("data", type=Path, help="folder that holds en/ and tamil/")
    parser.add_argument("--only", action="append", choices=list(CORPORA))
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    if args.measure == "accuracy":
        print_header("Recipe", "deadpan", "PyTorch", "Difference", "Largest score gap")
    else:
        print_header("Recipe", "Task", "Peer", "deadpan", "The peer", "Ratio")
    for system in args.only or CORPORA:
        with tempfile.TemporaryDirectory() as folder:
            if args.measure == "accuracy":
                accuracy(system, args.data, Path(folder), args.seeds)
            else:
                speed(system, args.data, Path(folder))


if __name__ == "__main__":
    main()
