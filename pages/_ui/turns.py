"""Keep one visitor's heavy jobs from stalling the class."""

import sys
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from ftrl_core.blocks import between_blocks
from ftrl_core.cost import Cost

Result = TypeVar("Result")

# Every page at its usual sizes is light, so it never queues behind a heavy job.
_LIGHT = Cost(seconds=0.6, bytes=60e6)
_SLICE_SECONDS = 0.004
_REST_OVER_WORK = 5
_heavy_job = threading.Lock()
_page_begun = threading.Event()


def begin() -> None:
    """Call as a page starts."""
    _page_begun.set()


def has_turn() -> bool:
    """Whether the caller is part of the heavy job that is running."""
    return isinstance(between_blocks.get(), _GiveWay)


def in_turn(compute: Callable[[], Result], cost: Cost) -> Result:
    """`compute()`. Heavy jobs run one at a time, and give way while other pages are being served."""
    if cost.within(_LIGHT) or has_turn():
        return compute()
    with _heavy_job:
        token, usual = between_blocks.set(_GiveWay()), sys.getswitchinterval()
        # A page gives up the interpreter at many of its steps, and would wait 5 ms each time to get it back.
        sys.setswitchinterval(usual / 10)
        _page_begun.clear()
        try:
            return compute()
        finally:
            sys.setswitchinterval(usual)
            between_blocks.reset(token)


class _GiveWay:
    """Rests after each slice of work in which the process's other threads were busy too."""

    def __init__(self) -> None:
        self._start_slice()

    def __call__(self) -> None:
        worked = time.thread_time() - self._own
        if worked < _SLICE_SECONDS:
            return
        others = time.process_time() - self._everyone - worked
        # With no other page about, those threads are numpy's or Arrow's, working for this very job.
        if others > worked / 5 and _page_begun.is_set():
            time.sleep(_REST_OVER_WORK * worked)
        self._start_slice()

    def _start_slice(self) -> None:
        self._own, self._everyone = time.thread_time(), time.process_time()
