"""Silence for libraries that write straight to the terminal, past their own log settings."""

import contextlib
import io
import os
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def muted() -> Iterator[None]:
    """Drop what Python prints, and what C++ writes to file descriptor 2. Errors still raise."""
    saved = os.dup(2)
    with Path(os.devnull).open("w") as sink, contextlib.redirect_stdout(io.StringIO()):
        os.dup2(sink.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            os.close(saved)
