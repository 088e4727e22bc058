"""Silence for libraries that write straight to the terminal, past their own log settings."""

import contextlib
import io
import logging
import os
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def muted() -> Iterator[None]:
    """Drop what Python prints or logs, and what C++ writes to descriptor 2. Errors still raise."""
    saved, level = os.dup(2), logging.root.manager.disable
    with Path(os.devnull).open("w") as sink, contextlib.redirect_stdout(io.StringIO()):
        os.dup2(sink.fileno(), 2)
        logging.disable()
        try:
            yield
        finally:
            logging.disable(level)
            os.dup2(saved, 2)
            os.close(saved)
