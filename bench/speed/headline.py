"""Times replay beside fastText, on the same tweets."""

from pathlib import Path

import peers
from inputs import as_json, rows, tokenised, write
from timing import Command, medians


def compare(deadpan: Path, data: Path, work: Path, rounds: int) -> None:
    raw = write(work / "tweets.jsonl", as_json(rows(data, "en/unlabelled")))
    text = write(work / "tweets.txt", map(tokenised, rows(data, "en/unlabelled")))
    one = write(work / "one.jsonl", ['{"id":"1","text":"Lovely weather"}'])
    with text.open("rb") as lines:
        tweets = sum(1 for _ in lines)

    def replay(cores: int) -> tuple[Command, Command]:
        command: list[str | Path] = [deadpan, "replay"]
        return Command([*command, raw], cores), Command([*command, one], cores)

    runs = {"deadpan replay": replay(1), "deadpan replay, two cores": replay(2)}
    for name, predict in peers.predictors(data, work).items():
        runs[name] = Command([*predict, text]), Command([*predict, one])

    whole = medians({name: pair[0] for name, pair in runs.items()}, rounds)
    start = medians({name: pair[1] for name, pair in runs.items()}, rounds)
    rates = {
        name: tweets / (whole[name].seconds - start[name].seconds) for name in runs
    }
    print(f"\n{tweets:,} tweets on one core; a rate leaves out the start.\n")
    print(
        "| Program | Tweets a second | One-core replay against it | Start, ms | Peak, MB |"
    )
    print("|---|---|---|---|---|")
    for name, rate in rates.items():
        lead = rates["deadpan replay"] / rate
        print(
            f"| {name} | {rate:,.0f} | {lead:.2f}× "
            f"| {start[name].seconds * 1000:.0f} | {whole[name].megabytes:.0f} |"
        )
