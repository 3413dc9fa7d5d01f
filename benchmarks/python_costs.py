"""The public Python calls. Each learner learns the stored mail as a stream, and is then timed on the newest."""

import re
import resource
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

import numpy as np

import mailwren
from mailwren import Message
from mailwren.assistant.batches import batches
from mailwren.assistant.home import Home
from mailwren.filing import Lesson
from mailwren.store import accounts, addresses, messages

T = TypeVar("T")
_SAMPLE = 500
_HELD = 2000
_FOLDERS = 30
_MARKED = 20
_WIDTH = 36


class _Bench:
    def __init__(self, home: Home) -> None:
        ids = messages.all_stored(home.db)
        self.home, self.older, self.me = home, ids[:-_SAMPLE], sorted(addresses.own(home.db))
        self.sample = list(messages.load(home.db, ids[-_SAMPLE:]).values())
        self.rows: list[str] = []
        self._reading = np.zeros(2)

    def history(self) -> Iterator[list[Message]]:
        """Oldest first, a part at a time. Reading the store is taken off the clock."""
        for batch in batches(self.older, _HELD):
            start = _clocks()
            loaded = messages.load(self.home.db, batch)
            self._reading += _clocks() - start
            yield [loaded[one] for one in batch]

    def stream(self) -> Iterator[Message]:
        return (one for part in self.history() for one in part)

    def time(self, name: str, work: Callable[[], T], count: int = 1) -> T:
        start = _clocks() - self._reading
        result = work()
        clock, processor = 1000 * (_clocks() - self._reading - start) / count
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        self.rows.append(f"{name:{_WIDTH}}{count:9,}{clock:10.3f}{processor:10.3f}{memory:8.0f}")
        return result

    def each(self, name: str, call: Callable[[Message], object]) -> None:
        self.time(name, partial(_exhaust, map(call, self.sample)), len(self.sample))

    def bulk(self, name: str, work: Callable[[], object]) -> None:
        self.time(name, work, len(self.older))


def _clocks() -> np.ndarray:
    return np.array([time.perf_counter(), time.process_time()])


def _exhaust(results: Iterable[object]) -> None:
    deque(results, maxlen=0)


def _folder(message: Message) -> str:
    return f"Folder {sum(message.sender.address.encode()) % _FOLDERS}"


def filer(bench: _Bench) -> None:
    filer = mailwren.Filer()
    bench.bulk("Filer.learn_many", lambda: filer.learn_many(Lesson(one, _folder(one)) for one in bench.stream()))
    bench.each("Filer.suggest", filer.suggest)
    bench.each("Filer.explain", filer.explain)
    bench.each("Filer.learn", lambda one: filer.learn(one, _folder(one)))
    bench.each("Filer.forget", lambda one: filer.forget(one, _folder(one)))
    bench.time("Filer.set_folders", lambda: filer.set_folders([f"Folder {number}" for number in range(_FOLDERS)]))
    bench.time("Filer.rename_folders", lambda: filer.rename_folders({"Folder 1": "Folder 2"}))
    arrays = bench.time("Filer.arrays", filer.arrays)
    bench.time("Filer.from_arrays", lambda: mailwren.Filer.from_arrays(arrays))


def topics(bench: _Bench) -> None:
    found = bench.time("propose_topics", lambda: mailwren.propose_topics(bench.stream()), len(bench.older))
    bench.time("Topics.typical, sample", lambda: (found.typical(0, 10), found.sample(0, 10)))
    bench.time("Topics.hierarchy", lambda: found.hierarchy.tree(0.5, sizes=found.sizes))
    few = mailwren.propose_topics(bench.sample)
    bench.time("Topics.names", lambda: few.names, len(bench.sample))


def prioritizer(bench: _Bench) -> None:
    learner = mailwren.Prioritizer(bench.me)
    bench.bulk("Prioritizer.observe", lambda: _exhaust(map(learner.observe, bench.stream())))
    bench.each("Prioritizer.score", learner.score)
    bench.each("Prioritizer.assess", learner.assess)
    _exhaust(map(learner.observe, bench.sample))
    bench.each("Prioritizer.note", partial(learner.note, flagged=True))
    bench.each("Prioritizer.correct", partial(learner.correct, priority="low"))
    bench.time("Prioritizer.differences", learner.differences)
    arrays = bench.time("Prioritizer.to_arrays", learner.to_arrays)
    bench.time("Prioritizer.from_arrays", lambda: mailwren.Prioritizer.from_arrays(arrays, bench.me))


def spam(bench: _Bench) -> None:
    learner, count = mailwren.SpamFilter(), len(bench.sample)
    parts = (learner.learn_many(part, [one.bulk for one in part]) for part in bench.history())
    bench.bulk("SpamFilter.learn_many", partial(_exhaust, parts))
    bench.each("SpamFilter.score", learner.score)
    bench.time("SpamFilter.score_many", lambda: learner.score_many(bench.sample), count)
    bench.each("SpamFilter.judge", learner.judge)
    bench.time("SpamFilter.most_informative", lambda: learner.most_informative(bench.sample, 9), count)
    bench.each("SpamFilter.learn", lambda one: learner.learn(one, spam=one.bulk))
    arrays = bench.time("SpamFilter.to_arrays", learner.to_arrays)
    bench.time("SpamFilter.from_arrays", lambda: mailwren.SpamFilter.from_arrays(arrays))


def facets(bench: _Bench) -> None:
    """Its lessons are the owner's labels, so their number does not follow the mailbox's."""
    learner, count = mailwren.Facets(), len(bench.sample)
    lessons = [(one, "list", one.list_id or None) for one in islice(bench.stream(), _SAMPLE)]
    bench.time("Facets.learn_many", lambda: learner.learn_many(lessons), len(lessons))
    bench.each("Facets.describe", learner.describe)
    bench.time("Facets.describe_many", lambda: learner.describe_many(bench.sample), count)
    bench.time("Facets.doubts", lambda: learner.doubts(bench.sample, 9), count)
    bench.each("Facets.learn", lambda one: learner.learn(one, "list", one.list_id or None))
    bench.time("Facets.categories", learner.categories)


def reading(bench: _Bench) -> None:
    """These keep nothing from one message to the next."""
    files = Path(accounts.every(bench.home.db)[0].address).rglob("cur/*")
    raw = [path.read_bytes() for path in islice(files, _SAMPLE)]
    bench.time("parse", partial(_exhaust, map(mailwren.parse, raw)), len(raw))
    bench.each("entities", lambda one: mailwren.entities(one.text, date=one.date))
    texts = [f"Guest: {one.sender.name or 'Ada'}\n\n{one.text}" for one in bench.sample]
    marked = [(text, [(len("Guest: "), text.index("\n"), "guest")]) for text in texts[:_MARKED]]
    extractor = bench.time("Extractor.fit", lambda: mailwren.Extractor().fit(marked), len(marked))
    texts = texts[-5 * _MARKED :]
    bench.time("Extractor.extract", partial(_exhaust, map(extractor.extract, texts)), len(texts))
    bench.time("Extractor.frames", partial(_exhaust, map(extractor.frames, texts)), len(texts))
    bench.time("Extractor.most_informative", lambda: extractor.most_informative(texts, 5), len(texts))
    bench.time("Extractor.rules", extractor.rules)


def _rows(folder: Path, group: Callable[[_Bench], None]) -> list[str]:
    with Home(folder) as home:
        group(bench := _Bench(home))
    return bench.rows


def calls(folder: Path, only: str) -> None:
    """Two groups run at a time. Memory is the process's highest so far."""
    groups = [one for one in (filer, topics, prioritizer, spam, facets, reading) if re.search(only, one.__name__)]
    print(f"{'milliseconds, each of':{_WIDTH}}  so many     clock       CPU      MB")
    with ProcessPoolExecutor(2, get_context("spawn"), max_tasks_per_child=1) as pool:
        for rows in pool.map(partial(_rows, folder), groups):
            print(*rows, sep="\n", flush=True)
