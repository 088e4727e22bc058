"""Make Jupyter's "python3" kernel be this very Python, whatever else is installed."""

import contextlib
import os
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path

from ipykernel.kernelspec import write_kernel_spec

from utils import paths


@contextlib.contextmanager
def own_environment(setting: str | None = None) -> Iterator[None]:
    """Set the variables that kernels started inside the block inherit."""
    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        write_kernel_spec(Path(folder) / "kernels" / "python3")
        search = [folder, os.environ.get("JUPYTER_PATH")]
        os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, search))
        # As if the environment were activated, so that a cell's `!pip` is this Python's too.
        os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        # A kernel starts in its notebook's folder, where a relative path would mean another place.
        if named := os.environ.get("COURSE_CACHE"):
            os.environ["COURSE_CACHE"] = str(Path(named).expanduser().resolve())
        if os.environ.get("COURSE_DATA"):
            os.environ["COURSE_DATA"] = str(paths.data_folder())
        if setting:
            os.environ["COURSE_SETTING"] = setting
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(before)
