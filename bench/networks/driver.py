"""Reads the corpora, and runs the Go half of a comparison."""

import gzip
import json
import random
import subprocess
from functools import cache
from pathlib import Path
from typing import Any


@cache
def posts(data: Path, name: str) -> list[Any]:
    """The posts of a corpus file, in a fixed random order."""
    with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        rows = [{"text": p["text"], "label": p["label"]} for p in map(json.loads, file)]
    random.Random(1).shuffle(rows)
    return rows


def deadpan(**request: Any) -> Any:
    done = subprocess.run(
        ["go", "run", "."],
        cwd=Path(__file__).parent,
        input=json.dumps(request).encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    return json.loads(done.stdout)


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_header(*cells: str) -> None:
    print_row(*cells)
    print("|---" * len(cells) + "|")
