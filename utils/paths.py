"""Where things are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the notebooks and data inside the package; a checkout has them beside it.
IN_CHECKOUT = not (_PACKAGE / "notebooks").is_dir()
NOTEBOOKS = (_PACKAGE.parent if IN_CHECKOUT else _PACKAGE) / "notebooks"
SAMPLES = (_PACKAGE.parent / "data" if IN_CHECKOUT else _PACKAGE) / "samples"
RECORDED = SAMPLES.parent / ("recorded" if IN_CHECKOUT else "recorded_runs")
ASSIGNMENTS = _PACKAGE.parent / "assignments/source"  # with solutions, and so in no wheel


def cache_folder() -> Path:
    """The folder for everything the course downloads or computes. All that is in it is ours.

    `COURSE_CACHE` may name a folder that has the user's own files, so ours is a subfolder of it.
    To hand the setting to another process, pass this folder's parent, and only if it was set.
    """
    if named := os.environ.get("COURSE_CACHE"):
        return Path(named).expanduser().resolve() / "l2s-cache"
    return Path(platformdirs.user_cache_dir("lenet-to-swin")).resolve()


def data_folder() -> Path:
    """The folder of data sets that the user supplies, which is only ever read: `COURSE_DATA`."""
    named = os.environ.get("COURSE_DATA")
    if not named:
        return SAMPLES.parent if IN_CHECKOUT else Path("data").resolve()
    folder = Path(named).expanduser().resolve()
    if not folder.is_dir():
        raise FileNotFoundError(
            f"COURSE_DATA is {named!r}, but {folder} is not a folder. "
            "Give an absolute path, or unset COURSE_DATA to have the data downloaded."
        )
    return folder
