"""Times replay beside fastText, on the same tweets."""

import subprocess
from pathlib import Path

from inputs import as_json, rows, tokenised, write
from timing import Command, medians

PEERS = {
    "fastText, bigrams and character 3-5-grams": ["-minn", "3", "-maxn", "5"],
    "fastText, bigrams alone": [],
}


def compare(deadpan: Path, fasttext: str, data: Path, work: Path, rounds: int) -> None:
    labelled = (f"__label__{r['label']} {tokenised(r)}" for r in rows(data, "en/train"))
    train = write(work / "train.txt", labelled)
    raw = write(work / "tweets.jsonl", as_json(rows(data, "en/unlabelled")))
    text = write(work / "tweets.txt", map(tokenised, rows(data, "en/unlabelled")))
    one = write(work / "one.jsonl", ['{"id":"1","text":"Lovely weather"}'])
    with text.open("rb") as lines:
        tweets = sum(1 for _ in lines)

    def replay(cores: int) -> tuple[Command, Command]:
        return Command([deadpan, "replay", raw], cores), Command(
            [deadpan, "replay", one], cores
        )

    runs = {"deadpan replay": replay(1), "deadpan replay, two cores": replay(2)}
    for number, (name, options) in enumerate(PEERS.items()):
        model = work / f"fasttext-{number}.bin"
        if not model.exists():
            files = ["-input", str(train), "-output", str(model.with_suffix(""))]
            shape = [
                "-dim",
                "16",
                "-wordNgrams",
                "2",
                "-epoch",
                "2",
                "-thread",
                "2",
                "-verbose",
                "0",
            ]
            subprocess.run(
                [fasttext, "supervised", *files, *shape, *options], check=True
            )
        predict: list[str | Path] = [fasttext, "predict-prob", model]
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
