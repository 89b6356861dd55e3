"""Prints the tables of the docs. Run it through bench/run.sh."""

import argparse
from pathlib import Path

import headline
import interfaces


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["fasttext", "commands", "accuracy", "cascade"])
    parser.add_argument("--data", type=Path, required=True, help="holds en/ and tamil/")
    parser.add_argument("--work", type=Path, required=True, help="keeps inputs")
    parser.add_argument("--deadpan", type=Path, required=True)
    parser.add_argument("--teacher", type=Path, help="a transformer's model file")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    # A child's peak memory starts at this process's, so large imports wait.
    match args.part:
        case "fasttext":
            headline.compare(args.deadpan, args.data, args.work, args.rounds)
        case "commands":
            interfaces.compare(args.deadpan, args.data, args.work, args.rounds)
        case "accuracy":
            import accuracy

            accuracy.compare(args.deadpan, args.data, args.work)
        case "cascade":
            import cascade

            cascade.compare(
                args.deadpan, args.teacher, args.data, args.work, args.rounds
            )


if __name__ == "__main__":
    main()
