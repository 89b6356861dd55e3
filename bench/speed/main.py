"""Prints the speed tables of docs/speed.md. Run it through bench/run.sh."""

import argparse
from pathlib import Path

import headline
import interfaces


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["fasttext", "commands"])
    parser.add_argument("--data", type=Path, required=True, help="holds en/ and tamil/")
    parser.add_argument(
        "--work", type=Path, required=True, help="keeps inputs and peers' models"
    )
    parser.add_argument("--deadpan", type=Path, required=True)
    parser.add_argument("--fasttext", default="fasttext")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if args.part == "fasttext":
        headline.compare(args.deadpan, args.fasttext, args.data, args.work, args.rounds)
    else:
        interfaces.compare(args.deadpan, args.data, args.work, args.rounds)


if __name__ == "__main__":
    main()
