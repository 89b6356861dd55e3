"""Times whole commands."""

import os
import statistics
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Command:
    args: Sequence[str | Path]
    cores: int = 1
    stdin: Path = Path(os.devnull)


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float


def run(command: Command) -> Timing:
    """Runs a command on its first cores, with its output thrown away."""
    cores = sorted(os.sched_getaffinity(0))[: command.cores]
    with command.stdin.open("rb") as stdin:
        start = time.perf_counter()
        process = subprocess.Popen(
            ["taskset", "-c", ",".join(map(str, cores)), *command.args],
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command.args)
    return Timing(seconds, usage.ru_maxrss / 1024)


def medians(commands: dict[str, Command], rounds: int) -> dict[str, Timing]:
    """Takes turns between the commands, so that noise falls on all alike."""
    turns = [{name: run(c) for name, c in commands.items()} for _ in range(rounds)]
    return {
        name: Timing(
            statistics.median(turn[name].seconds for turn in turns),
            max(turn[name].megabytes for turn in turns),
        )
        for name in commands
    }
