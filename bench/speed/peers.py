"""fastText, set up as its users would set it up for speed."""

import subprocess
from pathlib import Path

from inputs import rows, tokenised, write

SHAPE = "-dim 16 -wordNgrams 2 -thread 2 -verbose 0"
VARIANTS = {
    "fastText, bigrams and character 3-5-grams": "-minn 3 -maxn 5",
    "fastText, bigrams alone": "",
}


def predictors(data: Path, work: Path) -> dict[str, list[str | Path]]:
    """Each variant's command, which takes a file of tokenised text. Trains once."""
    labelled = (f"__label__{r['label']} {tokenised(r)}" for r in rows(data, "en/train"))
    train = write(work / "train.txt", labelled)
    commands: dict[str, list[str | Path]] = {}
    for number, (name, options) in enumerate(VARIANTS.items()):
        model = work / f"fasttext-{number}.bin"
        if not model.exists():
            files = ["-input", str(train), "-output", str(model.with_suffix(""))]
            settings = f"{SHAPE} {options}".split()
            subprocess.run(["fasttext", "supervised", *files, *settings], check=True)
        commands[name] = ["fasttext", "predict-prob", model]
    return commands


def scores(predict: list[str | Path], data: Path, corpus: str) -> list[float]:
    """The probability of sarcasm for each post of a corpus."""
    text = "".join(tokenised(row) + "\n" for row in rows(data, corpus))
    run = subprocess.run(
        [*predict, "-"], input=text, capture_output=True, encoding="utf-8", check=True
    )
    answers = (line.split() for line in run.stdout.splitlines())
    return [float(p) if label == "__label__1" else 1 - float(p) for label, p in answers]
