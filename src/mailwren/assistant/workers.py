"""Worker processes for the pure, costly part of large jobs."""

import atexit
import gc
import importlib
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager, suppress
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor
    from multiprocessing.process import BaseProcess

Job = TypeVar("Job", bound=Sized)
Result = TypeVar("Result")

# Below this many messages, starting a process costs more than it saves.
_WORTH_A_PROCESS = 1500
# Nobody else can do the parent's part, so it goes first where there are more processes than cores.
_NICENESS = 5


def collect_rarely() -> None:
    """Mail makes many small objects and hardly a cycle, so the collector's usual pace is wasted."""
    gc.set_threshold(50_000)


def serve_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""
    import multiprocessing

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


def _start_worker() -> None:
    serve_parent()
    atexit.register(os._exit, 0)  # taking the interpreter apart would keep the parent waiting
    if sys.platform != "win32":
        os.nice(_NICENESS)


def _import(module: str) -> None:
    importlib.import_module(module)


def _do_chores(chores: Sequence[Callable[[], None]]) -> None:
    _start_worker()
    for chore in chores:
        with suppress(Exception):  # whoever needs the result will do the work again, and can report the cause
            chore()


class Workers:
    def __init__(self, count: int | None) -> None:
        processors = os.cpu_count() or 1
        self._other_cores = max(processors - 1, 1)
        self._count = count if count is not None else min(processors, 4) if processors > 1 else 0
        self._pool: ProcessPoolExecutor | None = None
        self._chores: list[BaseProcess] = []

    def would_help(self, messages: int) -> bool:
        return bool(self._count) and messages >= _WORTH_A_PROCESS

    @contextmanager
    def alongside(self, chores: Sequence[Callable[[], None]]) -> Iterator[None]:
        """The other cores do the chores while the block runs, and are waited for. An error in the block kills them.

        So a chore may only fill a cache, in a way that survives a crash.
        """
        from multiprocessing import get_context

        try:
            for first in range(min(len(chores), self._other_cores)):
                process = get_context("spawn").Process(target=_do_chores, args=[chores[first :: self._other_cores]])
                process.start()
                self._chores.append(process)
            yield
            for started in self._chores:
                started.join()
        finally:
            for started in self._chores:
                started.kill()
                started.join()
            self._chores.clear()

    def map(self, work: Callable[[Job], Result], jobs: Iterable[Job], messages: int) -> Iterator[Result]:
        """The results in order, reading only a few jobs ahead. `messages` is the size of the whole task."""
        jobs = iter(jobs)
        # While chores keep every other core busy, handing jobs over would only add to the work.
        while sum(one.is_alive() for one in self._chores) >= self._other_cores and (taken := list(islice(jobs, 1))):
            messages -= len(taken[0])  # a sync's jobs are collections of messages
            yield work(taken[0])
        if not self.would_help(messages):
            yield from map(work, jobs)
            return
        pool = self._start()
        pool.submit(_import, work.__module__)  # while the first job is being fetched
        under_way: deque[Future[Result]] = deque()
        for job in jobs:
            under_way.append(pool.submit(work, job))
            if len(under_way) > 2 * self._count:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()

    def _start(self) -> "ProcessPoolExecutor":
        if not self._pool:
            from concurrent.futures import ProcessPoolExecutor
            from multiprocessing import get_context

            # Spawning is all that Windows has, and a forked child would inherit SQLite's locks.
            self._pool = ProcessPoolExecutor(self._count, get_context("spawn"), _start_worker)
        return self._pool

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None
