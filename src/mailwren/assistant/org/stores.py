"""The folder that holds a store for each mailbox."""

import shutil
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from mailwren.assistant.home import STORE_NAME, Progress
from mailwren.assistant.org.exclusions import PATTERNS_NAME, is_excluded, read_patterns
from mailwren.assistant.org.running import Failure, Mailbox, OneProcess, Result, Runner, Work
from mailwren.assistant.own_files import read_typed, replace_file
from mailwren.errors import MailwrenError
from mailwren.wording import counted

_NAMED = 5


class Organisation:
    def __init__(self, folder: Path, progress: Progress = lambda *_: None) -> None:
        self.folder = folder.expanduser().resolve()
        self.stores = self.folder / "mailboxes"
        self.patterns_path = self.folder / PATTERNS_NAME
        self.exclusions = read_patterns(self.patterns_path)
        self.progress = progress
        self.runner: Runner = OneProcess()
        self.failures: dict[str, Failure] = {}
        """By mailbox, those that work has passed over."""

    def create(self) -> None:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        self.stores.mkdir(0o700, exist_ok=True)

    def exclude(self, patterns: Sequence[str]) -> None:
        if any(not one.strip() or one.lstrip().startswith("#") or len(one.splitlines()) > 1 for one in patterns):
            raise MailwrenError("A pattern is empty, starts with # or has several lines", "Write it as '*/Private'")
        if new := [one for one in dict.fromkeys(map(str.strip, patterns)) if one not in self.exclusions]:
            self.create()
            old = read_typed(self.patterns_path).splitlines() if self.patterns_path.exists() else []
            replace_file(self.patterns_path, "".join(f"{line}\n" for line in [*old, *new]).encode())
            self.exclusions = read_patterns(self.patterns_path)

    def mailbox(self, name: str, *, may_be_new: bool = False) -> Mailbox:
        return Mailbox(name, self.stores / name, self.exclusions, may_be_new)

    def stored(self) -> list[str]:
        return sorted(path.parent.name for path in self.stores.glob(f"*/{STORE_NAME}"))

    def mailboxes(self, names: Sequence[str] = ()) -> list[Mailbox]:
        """Those named, or all; largest first."""
        every = [name for name in self.stored() if not is_excluded(name, self.exclusions)]
        if not every:
            raise MailwrenError(f"There is no mailbox in {self.folder}", "Run `mailwren org sync DIR`")
        chosen = {self._named(name, every) for name in names} or set(every)
        return [self.mailbox(name) for name in sorted(chosen, key=lambda name: (-self.size(name), name))]

    def size(self, name: str) -> int:
        return (self.stores / name / STORE_NAME).stat().st_size

    def forget(self, name: str) -> str:
        """Remove a mailbox's store. Its mail is not touched."""
        name = self._named(name, self.stored())
        shutil.rmtree(self.stores / name)
        return name

    def _named(self, typed: str, names: Sequence[str]) -> str:
        if typed in names:
            return typed
        if alike := [name for name in names if name.casefold() == typed.strip().casefold()]:
            return alike[0]
        raise MailwrenError(f'There is no mailbox "{typed}"', "Run `mailwren org status --all` to see them")

    def each(self, task: str, jobs: Mapping[Mailbox, Work[Result]]) -> dict[Mailbox, Result]:
        """The results by name of mailbox, whichever was done first. Those that fail are noted in `failures`."""
        results, refused = {}, []
        for done, (mailbox, outcome) in enumerate(self.runner.run(jobs), 1):
            if isinstance(outcome, Failure):
                self.failures[mailbox.name] = outcome
                refused += [outcome.problem] * outcome.of_query
            else:
                results[mailbox] = outcome
            self.progress(task, done, len(jobs))
        if refused and len(refused) == len(jobs):
            raise MailwrenError(min(refused).removesuffix("."))
        return dict(sorted(results.items(), key=lambda item: item[0].name))

    def problems(self) -> list[str]:
        return self._told(of_query=False)

    def notes(self) -> list[str]:
        return [*self.runner.notes, *(f"Left out {line}" for line in self._told(of_query=True))]

    def _told(self, *, of_query: bool) -> list[str]:
        """A line for each cause, since a lost scheduler fails thousands alike."""
        by_problem = defaultdict(list)
        for name, failure in sorted(self.failures.items()):
            if failure.of_query == of_query:
                by_problem[failure.problem].append(name)
        return [f"{_some(names)}: {problem}" for problem, names in by_problem.items()]


def _some(names: Sequence[str]) -> str:
    others = len(names) - _NAMED
    return ", ".join(names[:_NAMED]) + f" and {counted(others, 'other')}" * (others > 0)
