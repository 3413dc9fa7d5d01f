"""What the three service managers share."""

import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from mailwren.errors import MailwrenError

RESTART_SECONDS = 600  # a refused password, retried any faster, gets an account locked
RESTARTS = 3
PYTHON_OPTIONS = ("-P", "-u")  # no imports from the working directory, and no buffer before the log
SERVICE_ARGUMENTS = ["serve", "--no-browser", "--quiet", "--wait"]
LAUNCHER_ARGUMENTS = ["serve", "--quiet"]  # a desktop keeps what its programs print in a log
SERVICE_MARK = "MAILWREN_AS_SERVICE"
"""The variable by which the app knows that it is the service."""
LOG_NAME = "watch.log"
_PATIENCE = 60


@dataclass(frozen=True)
class Job:
    python: str
    environment: dict[str, str]
    folder: Path
    """A private place for the log and helper files."""
    icon: Path

    @property
    def service_environment(self) -> dict[str, str]:
        return self.environment | {SERVICE_MARK: "1"}

    @property
    def command(self) -> list[str]:
        return [*self._program, *SERVICE_ARGUMENTS]

    @property
    def launcher_command(self) -> list[str]:
        variables = (f"{name}={value}" for name, value in self.environment.items())
        return ["/usr/bin/env", *variables, *self._program, *LAUNCHER_ARGUMENTS]

    @property
    def _program(self) -> list[str]:
        return [self.python, *PYTHON_OPTIONS, "-m", "mailwren"]

    @property
    def log_file(self) -> Path:
        return self.folder / LOG_NAME


class Manager(Protocol):
    label: str
    job: Job

    def __init__(self, job: Job) -> None: ...

    @property
    def definition(self) -> Path: ...

    @property
    def launcher(self) -> Path:
        """What the desktop shows among its applications."""

    @property
    def log(self) -> str:
        """The file, or the command that shows it."""

    def files(self) -> dict[Path, bytes]:
        """The definition, and whatever else the service and the launcher need."""

    def register(self) -> None:
        """Have it start at log-on."""

    def unregister(self) -> None: ...

    def start(self) -> None:
        """In place of an earlier instance."""

    def stop(self) -> None:
        """It is no fault if that has been done."""

    def is_running(self) -> bool: ...


def call(*words: str, check: bool = True) -> subprocess.CompletedProcess[str]:
    remedy = "Where that cannot be put right, start `mailwren serve` in another way"
    try:
        done = subprocess.run(
            words, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=_PATIENCE
        )
    except FileNotFoundError:
        raise MailwrenError(f"This machine has no {words[0]}", remedy) from None
    except subprocess.TimeoutExpired:
        raise MailwrenError(f"{words[0]} gave no answer in {_PATIENCE} seconds", remedy) from None
    if check and done.returncode:
        said = (done.stderr or done.stdout).strip().partition("\n")[0].rstrip(".")
        raise MailwrenError(f"{words[0]} failed: {said or f'exit code {done.returncode}'}", remedy)
    return done
