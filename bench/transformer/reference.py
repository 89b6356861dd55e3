"""Records Hugging Face's ids and PyTorch's logits for the tiny generated encoders, which the Go tests compare with.

python bench/transformer/reference.py > internal/model/transformer/testdata/reference.json
"""

import json
import tempfile
from pathlib import Path

import driver
import torch
from tokenizers import Tokenizer
from transformers import AutoModelForSequenceClassification

TEXTS = [
    "",
    " ",
    "Oh great, the train is late again!!!",
    "I love waiting 3 hours. It's not like I'd mind, isn't it?",
    "  two  spaces,\ta tab\n\nand lines   ",
    "Café naïve İstanbul ΟΔΟΣ Straße",
    "中文 mixed中in",
    "so good 🙄🙄 👍🏽 …",
    "zero\u200bwidth\x00 soft\u00adhyphen no\u00a0break \ufffd \x85",
    "$2,450.50 (50%) a+b=c ~^`|",
    "a [SEP] b[MASK] c <mask> d</s>",
    "'s 'S ''t 're've",
    "படம் சூப்பர்",
    "x" * 101,
    "really loving the day " * 20,
]


def record(work: Path, architecture: str) -> list[dict[str, object]]:
    folder = work / architecture
    driver.call(work, "tiny", folder, architecture)
    model = AutoModelForSequenceClassification.from_pretrained(folder).eval()
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.enable_truncation(
        model.config.max_position_embeddings - 2 * (architecture == "roberta")
    )
    cases: list[dict[str, object]] = []
    for text in TEXTS:
        ids = tokenizer.encode(text).ids
        with torch.inference_mode():
            no, yes = model(torch.tensor([ids])).logits[0].tolist()
        cases.append(
            {
                "architecture": architecture,
                "text": text,
                "ids": ids,
                "logit": round(yes - no, 6),
            }
        )
    return cases


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        driver.build(Path(name))
        cases = record(Path(name), "bert") + record(Path(name), "roberta")
    print(
        "[\n"
        + ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases)
        + "\n]"
    )


if __name__ == "__main__":
    main()
