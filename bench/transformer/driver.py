"""Calls the Go program beside this file."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any


def build(work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    subprocess.run(
        ["go", "build", "-o", work.resolve() / "driver", "."],
        cwd=Path(__file__).parent,
        check=True,
    )


def call(work: Path, *args: str | Path, texts: list[str] | None = None) -> Any:
    """Runs a task on one core."""
    done = subprocess.run(
        [work.resolve() / "driver", *args],
        input=json.dumps(texts).encode(),
        stdout=subprocess.PIPE,
        env=os.environ | {"GOMAXPROCS": "1"},
        check=True,
    )
    return json.loads(done.stdout)
