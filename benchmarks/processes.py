"""Times whole commands, and watches their memory."""

import os
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The highest sum over the process and its workers, sampled at least ten times a second."""
    processor: float
    """Seconds, its workers' included."""


def cost_of(*commands: list[str], home: Path | None = None, given: bytes = b"", fine: tuple[int, ...] = (0,)) -> Cost:
    """`fine` has the exit codes that are no failure."""
    environment = os.environ | ({"MAILWREN_HOME": str(home)} if home else {})
    samples, start, spent = [0], time.perf_counter(), sum(os.times()[2:4])
    for command in commands:
        with psutil.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
            threading.Thread(target=_sample, args=(process, samples), daemon=True).start()
            process.communicate(given)
        if process.returncode not in fine:
            raise SystemExit(f"{' '.join(command)} failed")
    return Cost(time.perf_counter() - start, max(samples) / 1e6, sum(os.times()[2:4]) - spent)


def _sample(process: psutil.Process, samples: list[int]) -> None:
    with suppress(psutil.Error):
        while True:
            time.sleep(0.02 if len(samples) < 20 else 0.1)
            family = [process, *process.children(recursive=True)]
            with suppress(psutil.Error):
                samples.append(sum(one.memory_info().rss for one in family))


def show(name: str, cost: Cost) -> None:
    memory = f"{cost.megabytes:7.0f} MB" if cost.seconds > 0.5 else ""
    print(f"{name:34}{cost.seconds:8.2f} s{memory}", flush=True)
