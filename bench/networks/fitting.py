"""Trains and scores a twin by the rules that deadpan follows."""

import copy
import random
import time
from pathlib import Path
from typing import Any

import torch
from sklearn.metrics import log_loss, roc_auc_score
from torch.nn import functional
from twin import Batch, Twin, make_batch

torch.sparse.check_sparse_tensor_invariants.disable()


def batches(samples: list[Any], shape: Any, size: int) -> list[Batch]:
    starts = range(0, len(samples), size)
    return [make_batch(samples[i : i + size], shape) for i in starts]


def by_length(samples: list[Any]) -> list[int]:
    """The order in which batches waste least on padding."""
    return sorted(range(len(samples)), key=lambda i: len(samples[i]["Rows"]))


def predict(twin: Twin, ready: list[Batch]) -> Any:
    twin.eval()
    with torch.inference_mode():
        return torch.cat([twin(b.rows, b.lengths) for b in ready]).sigmoid().numpy()


def optimizers(twin: Twin, settings: Any) -> list[Any]:
    rate = settings["rate"]
    if settings["optimizer"] == "adagrad":
        return [
            torch.optim.Adagrad(twin.parameters(), rate, initial_accumulator_value=1e-3)
        ]
    table, *rest = twin.parameters()
    return [
        torch.optim.SparseAdam([table], rate),
        torch.optim.Adam(rest, rate, fused=True),
    ]


def fit(problem: Any, folder: Path, seed: int) -> tuple[Twin, list[float]]:
    """Returns the best epoch's twin, and each epoch's seconds without batching."""
    torch.manual_seed(seed)
    shape, settings = problem["architecture"], problem["settings"]
    twin = Twin(shape, settings["dropout"], folder / "start")
    steppers = optimizers(twin, settings)
    stop = [problem["stop"][i] for i in by_length(problem["stop"])]
    stop_batches, labels = batches(stop, shape, 256), [s["Sarcastic"] for s in stop]
    samples, order = list(problem["train"]), random.Random(seed)
    best, best_auc, lowest_loss, stalled, seconds = twin, 0.0, float("inf"), 0, []
    for _ in range(settings["epochs"]):
        order.shuffle(samples)
        ready = batches(samples, shape, settings["batch"])
        started = time.perf_counter()
        twin.train()
        for b in ready:
            twin.zero_grad()
            logits = twin(b.rows, b.lengths, b.other, b.share)
            functional.binary_cross_entropy_with_logits(logits, b.labels).backward()
            for stepper in steppers:
                stepper.step()
        scores = predict(twin, stop_batches)
        seconds.append(time.perf_counter() - started)

        auc, loss = roc_auc_score(labels, scores), log_loss(labels, scores)
        stalled = 0 if auc > best_auc or loss < lowest_loss else stalled + 1
        lowest_loss = min(lowest_loss, loss)
        if auc > best_auc:
            best, best_auc = copy.deepcopy(twin), auc
        if stalled == settings["patience"]:
            break
    return best, seconds
