"""Compares deadpan's encoders with Hugging Face's tokenisers, PyTorch and int8 ONNX Runtime, each on one core.

python bench/transformer/compare.py ENCODER TWEETS.jsonl.gz WORK_FOLDER [check] [score] [train]
"""

import argparse
import gzip
import json
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import driver
import onnx
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from transformers import AutoModelForSequenceClassification, AutoTokenizer

ROUNDS = 3
INPUTS = ["input_ids", "attention_mask"]


def prepare(encoder: str, work: Path) -> None:
    """Saves the encoder as a classifier with a random head, and as a fused int8 ONNX graph."""
    if (work / "int8.onnx").exists():
        return
    driver.build(work)
    torch.manual_seed(1)
    model = AutoModelForSequenceClassification.from_pretrained(
        encoder, attn_implementation="eager"
    ).eval()
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    model.save_pretrained(work / "classifier")
    tokenizer.save_pretrained(work / "classifier")
    sample = tokenizer(
        ["a short text", "and a somewhat longer one"], padding=True, return_tensors="pt"
    )
    plain, fused = str(work / "plain.onnx"), str(work / "fused.onnx")
    torch.onnx.export(
        model,
        tuple(sample[name] for name in INPUTS),
        plain,
        input_names=INPUTS,
        dynamic_axes={name: {0: "texts", 1: "tokens"} for name in INPUTS},
        opset_version=17,
        dynamo=False,
    )
    optimize_model(
        plain, "bert", model.config.num_attention_heads, model.config.hidden_size
    ).save_model_to_file(fused)
    options = {"DefaultTensorType": onnx.TensorProto.FLOAT}
    quantize_dynamic(
        fused, work / "int8.onnx", weight_type=QuantType.QInt8, extra_options=options
    )


def rate(texts: list[str], batch: int, step: Callable[[list[str]], object]) -> float:
    """The median texts a second. Peers get batches of like length, which spares them padding."""
    ordered = sorted(texts, key=len)
    step(ordered[-batch:])
    rates = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        for first in range(0, len(ordered), batch):
            step(ordered[first : first + batch])
        rates.append(len(texts) / (time.perf_counter() - start))
    return statistics.median(rates)


class Comparison:
    def __init__(self, work: Path) -> None:
        self.work, self.folder = work, work / "classifier"
        self.tokenizer = AutoTokenizer.from_pretrained(self.folder)
        self.model = AutoModelForSequenceClassification.from_pretrained(
            self.folder
        ).eval()

    def ours(self, task: str, texts: list[str]) -> Any:
        return driver.call(self.work, task, self.folder, texts=texts)

    def encode(self, texts: list[str]) -> dict[str, Any]:
        encoded = self.tokenizer(texts, padding=True, return_tensors="pt")
        return {name: encoded[name] for name in INPUTS}

    def logits(self, texts: list[str]) -> Any:
        with torch.inference_mode():
            return self.model(**self.encode(texts)).logits

    def check(self, tweets: list[str]) -> None:
        wanted = self.tokenizer(tweets, truncation=True, max_length=512)["input_ids"]
        differing = sum(
            a != b for a, b in zip(wanted, self.ours("ids", tweets), strict=True)
        )
        print(f"ids differ on {differing} of {len(tweets)} tweets")
        few = tweets[:50]
        theirs = [float(self.logits([text])[0].diff()) for text in few]
        worst = max(
            abs(a - b) for a, b in zip(theirs, self.ours("logits", few), strict=True)
        )
        print(f"float logits differ by at most {worst:.1e} on {len(few)} tweets")

    def score(self, texts: list[str]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(self.work / "int8.onnx", options)

        def run_onnx(batch: list[str]) -> object:
            return session.run(
                None,
                {name: values.numpy() for name, values in self.encode(batch).items()},
            )

        ours = self.ours("score", texts)
        for mode, batch in (("single", 1), ("batched", 8)):
            peers = {
                "PyTorch": rate(texts, batch, self.logits),
                "ONNX Runtime int8": rate(texts, batch, run_onnx),
            }
            report(f"scoring, {mode}", statistics.median(ours[mode]), peers)

    def train(self, texts: list[str]) -> None:
        ours = self.ours("train", texts)
        self.model.train().base_model.embeddings.requires_grad_(False)
        for name, module in self.model.named_modules():
            if name.endswith("attention.self.dropout"):  # deadpan has none there
                module.p = 0.0
        trained = [
            weights for weights in self.model.parameters() if weights.requires_grad
        ]
        optimizer = torch.optim.Adam(trained, lr=1e-5, fused=True)

        def step(batch: list[str], rounded: bool) -> None:
            with torch.autocast("cpu", torch.bfloat16, enabled=rounded):
                loss = self.model(
                    **self.encode(batch), labels=torch.arange(len(batch)) % 2
                ).loss
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimizer.step()

        theirs = {
            "float32": rate(texts, 32, lambda batch: step(batch, False)),
            "bfloat16": rate(texts, 32, lambda batch: step(batch, True)),
        }
        for precision, peer in theirs.items():
            report(
                f"fine-tuning, {precision}",
                statistics.median(ours[precision]),
                {"PyTorch": peer},
            )


def report(task: str, ours: float, peers: dict[str, float]) -> None:
    others = "".join(
        f", {name} {theirs:.0f} ({ours / theirs:.2f}x)"
        for name, theirs in peers.items()
    )
    print(f"{task}: deadpan {ours:.0f} tweets/s{others}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder")
    parser.add_argument("tweets", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument(
        "tasks",
        nargs="*",
        help="check, score or train; with none, the peers are only prepared",
    )
    parser.add_argument(
        "--timed",
        type=int,
        default=256,
        help="tweets in a timed round, a multiple of 32",
    )
    args = parser.parse_args()
    torch.set_num_threads(1)
    prepare(args.encoder, args.work)
    with gzip.open(args.tweets, "rt") as lines:
        tweets = random.Random(1).sample(
            [json.loads(line)["text"] for line in lines], 10_000
        )
    comparison = Comparison(args.work)
    texts = comparison.ours("texts", tweets[: args.timed])
    if "check" in args.tasks:
        comparison.check(tweets)
    if "score" in args.tasks:
        comparison.score(texts)
    if "train" in args.tasks:
        comparison.train(texts)


if __name__ == "__main__":
    main()
