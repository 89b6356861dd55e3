"""Each of deadpan's networks in PyTorch, built from its description."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional


@dataclass
class Batch:
    rows: Tensor
    lengths: Tensor
    labels: Tensor
    # SMOTE's second text, and its share
    other: Tensor | None = None
    share: Tensor | None = None


def make_batch(samples: list[Any], shape: Any) -> Batch:
    """Pads as the paper does, or else no further than the longest text."""
    lengths = [len(s["Rows"]) for s in samples]
    front = shape.get("prepad", False)
    width = shape["max_tokens"] if front or "widths" in shape else max(lengths)

    def padded(texts: list[list[int]]) -> Tensor:
        table = np.zeros((len(texts), width), dtype=np.int64)
        for row, text in zip(table, texts, strict=True):
            start = width - len(text) if front else 0
            row[start : start + len(text)] = text
        return torch.from_numpy(table)

    batch = Batch(
        padded([s["Rows"] for s in samples]),
        torch.tensor([width] * len(samples) if front else lengths),
        torch.tensor([float(s["Sarcastic"]) for s in samples]),
    )
    if any("Other" in s for s in samples):
        batch.other = padded([s.get("Other", s["Rows"]) for s in samples])
        batch.share = torch.tensor([float(s.get("Share", 0)) for s in samples])
    return batch


def read_array(path: Path) -> Tensor:
    return torch.from_numpy(np.fromfile(path, dtype="<f4"))


class Twin(nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self, shape: Any, dropout: float, start: Path) -> None:
        super().__init__()
        self.shape = shape
        features = shape["dim"]
        self.embedding = nn.Embedding.from_pretrained(
            read_array(start).view(-1, features), freeze=False, sparse=True
        )
        self.banks = nn.ModuleList(
            nn.Conv1d(features, shape["filters"], w) for w in shape.get("widths", [])
        )
        if self.banks:
            features = len(self.banks) * shape["filters"]
        self.layers = nn.ModuleList()
        for units in shape.get("units", []):
            if shape["cell"] == "lstm":
                layer = nn.LSTM(features, units, batch_first=True)
                layer.bias_ih_l0.data[units : 2 * units] += 1
            else:
                layer = nn.GRU(features, units, batch_first=True)
            self.layers.append(layer)
            features = units
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(features, 1)
        # Packing pays for a GRU, but would cost an LSTM its fused kernel.
        self.packs = shape.get("cell") == "gru"

    def take_weights(self, folder: Path) -> None:
        """Replaces the weights by those that deadpan trained."""

        def take(name: str, weights: Tensor, bias: Tensor) -> None:
            weights.copy_(read_array(folder / f"{name}.weights").view(weights.shape))
            bias.copy_(read_array(folder / f"{name}.bias"))

        with torch.no_grad():
            table = self.embedding.weight
            table.copy_(read_array(folder / "embedding").view(table.shape))
            for i, bank in enumerate(self.banks):
                take(f"bank{i}", bank.weight.transpose(1, 2), bank.bias)
            for i, layer in enumerate(self.layers):
                take(f"input{i}", layer.weight_ih_l0, layer.bias_ih_l0)
                take(f"state{i}", layer.weight_hh_l0, layer.bias_hh_l0)
            take("output", self.output.weight, self.output.bias)

    def forward(
        self,
        rows: Tensor,
        lengths: Tensor | None = None,
        other: Tensor | None = None,
        share: Tensor | None = None,
    ) -> Tensor:
        x = self.embedding(rows)
        if other is not None and share is not None:
            x = torch.lerp(x, self.embedding(other), share[:, None, None])
        if not self.layers:
            x = x.transpose(1, 2)
            x = torch.cat([bank(x).amax(2) for bank in self.banks], 1).relu()
        elif self.banks:
            x = functional.max_pool1d(
                self.banks[0](x.transpose(1, 2)), self.shape["pool"]
            )
            x = self.layers[0](x.relu().transpose(1, 2))[0][:, -1]
        else:
            assert lengths is not None
            x = self.recur(x, lengths)
        return self.output(self.dropout(x))[:, 0]

    def recur(self, x: Any, lengths: Tensor) -> Tensor:
        if self.packs:
            x = nn.utils.rnn.pack_padded_sequence(x, lengths, True, False)
        for layer in self.layers:
            x, last = layer(x)
        if self.packs:
            return last[0]
        if self.shape.get("mean"):
            real = torch.arange(x.shape[1]) < lengths[:, None]
            return (x * real[:, :, None]).sum(1) / lengths[:, None]
        return x[torch.arange(len(x)), lengths - 1]
