"""Writes the benchmarks' input files, once, from the corpora."""

import gzip
import itertools
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

Row = dict[str, Any]

UNSEEN = re.compile(r"#\w*(sarcas|iron[yi])\w*|#not\b|https?://\S+|@\w+")
TOKEN = re.compile(r"[#\w']+|[^\w\s]")


def rows(data: Path, name: str, count: int | None = None) -> Iterator[Row]:
    """Yields a corpus once, or over and over until there are count rows."""

    def once() -> Iterator[Row]:
        with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            yield from map(json.loads, lines)

    if count is None:
        return once()
    return itertools.islice((row for _ in itertools.count() for row in once()), count)


def write(path: Path, lines: Iterable[str]) -> Path:
    if not path.exists():
        partial = path.with_suffix(".partial")
        with partial.open("w", encoding="utf-8", newline="") as file:
            file.writelines(line + "\n" for line in lines)
        partial.rename(path)
    return path


def tokenised(row: Row) -> str:
    """The text as a fastText user would prepare it, outside the timing."""
    return " ".join(TOKEN.findall(UNSEEN.sub(" ", row["text"].lower())))


def as_json(posts: Iterable[Row]) -> Iterator[str]:
    return (json.dumps(post, ensure_ascii=False) for post in posts)


def as_text(posts: Iterable[Row]) -> Iterator[str]:
    return ("a " + " ".join(post["text"].split()) for post in posts)


def reworded(posts: Iterable[Row], texts: Iterable[str]) -> Iterator[Row]:
    return ({**post, "text": text} for post, text in zip(posts, texts, strict=False))


def essays(posts: Iterator[Row]) -> Iterator[Row]:
    """Posts of about 10,000 characters."""
    while part := list(itertools.islice(posts, 100)):
        yield {"id": part[0]["id"], "text": " ".join(post["text"] for post in part)}
