"""Ctrl-C at a prompt, where it must stop what runs and spare the session."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol


class Interruptible(Protocol):
    is_interrupted: bool


@contextmanager
def flagging_ctrl_c(run: Interruptible) -> Iterator[None]:
    """Ctrl-C only raises a flag, which the run looks at where its state is whole."""

    def interrupt(*_: object) -> None:
        run.is_interrupted = True

    run.is_interrupted = False
    usual = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
