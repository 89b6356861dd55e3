"""Times each command on an input and on one ten times as large."""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path

from inputs import Row, as_json, as_text, essays, reworded, rows, write
from timing import Command, medians

POSTS = 200_000  # in the larger input
LABELLED = 50_000
EMOJI = "so good 🙄🙄 👩🏽‍💻 🇮🇳 ❤️ 😂😂😂 #mood"


def commands(
    deadpan: Path, data: Path, work: Path, share: int
) -> dict[str, tuple[int, Command]]:
    """Each case with its number of posts, at one share-th of the full size."""
    posts, labelled = POSTS // share, LABELLED // share

    def tweets() -> Iterator[Row]:
        return rows(data, "en/ordinary-test", posts)

    def file(name: str, lines: Iterator[str]) -> Path:
        return write(work / f"{share}-{name}", lines)

    def replay(name: str, form: Callable[[], Iterator[str]], *flags: str) -> Command:
        return Command([deadpan, "replay", file(name, form()), *flags])

    def plain() -> Iterator[str]:
        return as_json(tweets())

    train = file("train.jsonl", as_json(rows(data, "en/train", labelled)))
    lines = file("tweets.txt", as_text(tweets()))
    short = reworded(tweets(), itertools.repeat("great, thanks"))
    emoji = reworded(tweets(), itertools.repeat(EMOJI))
    out = work / "out"
    learn = ["train", "--recipe", "default", "--out", f"{out}.model"]
    return {
        "replay, JSON Lines": (posts, replay("tweets.jsonl", plain)),
        "replay, plain text": (posts, Command([deadpan, "replay", lines])),
        "replay, to CSV": (posts, replay("tweets.jsonl", plain, "--out", f"{out}.csv")),
        "replay, two-word posts": (
            posts,
            replay("short.jsonl", lambda: as_json(short)),
        ),
        "replay, 10,000-character posts": (
            posts // 100,
            replay("essays.jsonl", lambda: as_json(essays(tweets()))),
        ),
        "replay, emoji": (posts, replay("emoji.jsonl", lambda: as_json(emoji))),
        "replay, Tamil": (
            posts,
            replay("tamil.jsonl", lambda: as_json(rows(data, "tamil/dev", posts))),
        ),
        "replay --explain": (
            labelled,
            Command([deadpan, "replay", train, "--explain"]),
        ),
        "classify": (posts, Command([deadpan, "classify"], stdin=lines)),
        "corpus": (
            labelled,
            Command([deadpan, "corpus", train, "--untagged", "negative", "--out", out]),
        ),
        "eval": (labelled, Command([deadpan, "eval", "--data", train])),
        "train": (labelled, Command([deadpan, *learn, "--data", train])),
    }


def compare(deadpan: Path, data: Path, work: Path, rounds: int) -> None:
    large, small = (commands(deadpan, data, work, share) for share in (1, 10))
    slow, quick = (
        medians({n: c for n, (_, c) in cases.items()}, rounds)
        for cases in (large, small)
    )
    print("\nOne core, start included.\n")
    print(
        "| Command | Posts | Posts a second | Time against a tenth of the input | Peak, MB |"
    )
    print("|---|---|---|---|---|")
    for name, (posts, _) in large.items():
        seconds = slow[name].seconds
        print(
            f"| {name} | {posts:,} | {posts / seconds:,.0f} "
            f"| {seconds / quick[name].seconds:.1f}× | {slow[name].megabytes:.0f} |"
        )
