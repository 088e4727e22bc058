"""Cache entries that are either whole or made again, however many kernels ask at once."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from filelock import FileLock

from utils import paths


def file_digest(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def array_digest(arrays: Iterable[np.ndarray]) -> str:
    """A key that changes with any array's type, shape or content."""
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(f"{array.dtype}{array.shape}".encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:32]


def entry(name: str, build: Callable[[Path], object]) -> Path:
    """Return the cache folder `name`, first calling `build(empty_folder)` if it is not whole.

    The list of checksums is written last, so an entry without a matching list is never used.
    """
    folder = paths.cache_folder() / name
    checksums, scratch = Path(f"{folder}.json"), Path(f"{folder}.partial")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if _is_whole(folder):
            return folder
        checksums.unlink(missing_ok=True)
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        try:
            build(scratch)
            folder.mkdir(exist_ok=True)
            digests = {}
            for file in [path for path in scratch.rglob("*") if path.is_file()]:
                relative = file.relative_to(scratch).as_posix()
                digests[relative] = file_digest(file)
                (folder / relative).parent.mkdir(parents=True, exist_ok=True)
                file.replace(folder / relative)
            checksums.write_text(json.dumps(digests))
        finally:
            shutil.rmtree(scratch)
    return folder


def has(name: str) -> bool:
    """Whether `entry(name, ...)` would return without building anything."""
    return _is_whole(paths.cache_folder() / name)


def _is_whole(folder: Path) -> bool:
    try:
        digests = json.loads(Path(f"{folder}.json").read_text())
        return all(file_digest(folder / name) == digest for name, digest in digests.items())
    except (OSError, ValueError):
        return False
