"""Calling the library so that Ctrl-C and progress work, and a refit cannot race a query."""

import contextlib
import ctypes
import threading
from typing import Callable, Iterator, Optional

from . import _arrays, _library

Progress = Optional[Callable[[int], object]]
Query = Callable[[_library.Options], int]

_POLL_SECONDS = 0.05


def run(query: Query, rows: int, is_quick: bool, threads: int, progress: Progress) -> None:
    """Call `query(options)`, and `progress` with steps that add up to `rows`."""
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be callable, not {type(progress).__name__}")
    options = _library.Options(ctypes.sizeof(_library.Options), _arrays.count("threads", threads))
    reported = 0

    def report(done: int) -> None:
        nonlocal reported
        step, reported = done - reported, done
        if progress is not None and step > 0:
            progress(step)

    if is_quick:
        _library.check(query(options))
    else:
        _run_interruptibly(query, options, lambda fraction: report(int(fraction * rows)))
    report(rows)


def _run_interruptibly(
    query: Query, options: _library.Options, report: Callable[[float], None]
) -> None:
    # ctypes discards an exception that is raised inside a callback, KeyboardInterrupt included.
    # So the call runs on a helper thread, and this one waits where exceptions can reach it.
    fraction = 0.0
    is_cancelled = False
    errors: list[Exception] = []
    finished = threading.Event()
    running = threading.Lock()

    def on_progress(done: int, total: int, _data: object) -> bool:
        nonlocal fraction
        fraction = done / max(total, 1)
        return is_cancelled

    def work() -> None:
        with running:
            try:
                if not is_cancelled:
                    _library.check(query(options))
            except Exception as error:
                errors.append(error)
        finished.set()

    options.progress = _library.ProgressFunc(on_progress)
    try:
        threading.Thread(target=work, name="gts_bbox").start()
        while not finished.wait(_POLL_SECONDS):
            report(fraction)
    finally:
        is_cancelled = True
        with running:
            pass
    if errors:
        raise errors.pop()


class UseGuard:
    """Lets many queries, or one refit, use an index."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._queries = 0

    @contextlib.contextmanager
    def querying(self) -> Iterator[None]:
        with self._lock:
            self._queries += 1
        try:
            yield
        finally:
            with self._lock:
                self._queries -= 1

    @contextlib.contextmanager
    def changing(self) -> Iterator[None]:
        with self._lock:
            if self._queries > 0:
                raise RuntimeError("cannot refit an index while it is being queried")
            yield
