"""Find the photos in a folder or a zip, by their content and not by their names."""

import os
import shutil
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import UnidentifiedImageError

from utils import cache
from utils.images import copies, reduced
from utils.images.loading import THREADS

MAX_ZIP_BYTES, MAX_ZIP_FILES = 200 * 10**9, 2_000_000
MAX_ZIP_RATIO = 200  # Of unpacked to packed size, once past 1 GB. Photos hardly compress.
_JUNK = {"__macosx", "thumbs.db", "desktop.ini", "@eadir", "icon\r"}

Skipped = list[tuple[Path, str]]


def read_photos(path: str | Path) -> tuple[Path, dict[Path, copies.Signature], Skipped]:
    """The folder that was read, each usable photo's signature, and each other file's fault."""
    root = Path(path).expanduser().absolute()
    if not root.exists():
        raise ValueError(f"There is no folder or zip at {root}. Check the path.")
    if root.is_file():
        root = _unpacked(root)
    files = _walk(root)
    with ThreadPoolExecutor(THREADS) as pool:
        results = dict(zip(files, pool.map(_signature_or_fault, files), strict=True))
    photos = {file: result for file, result in results.items() if not isinstance(result, str)}
    skipped = [(file, result) for file, result in results.items() if isinstance(result, str)]
    return root, photos, skipped


def _walk(root: Path) -> list[Path]:
    """Every file, less hidden ones and what operating systems leave behind."""
    files: list[Path] = []
    for folder, subfolders, names in os.walk(root, onerror=_refuse, followlinks=True):
        here = Path(folder)
        above = {path.resolve() for path in (here, *here.parents)}  # A link to these is a loop.
        subfolders[:] = [n for n in subfolders if _wanted(n) and (here / n).resolve() not in above]
        files += [here / name for name in names if _wanted(name)]
    return sorted(files)


def _refuse(error: OSError) -> None:
    raise ValueError(f"Can't read {error.filename}: {error.strerror}.") from error


def _wanted(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _JUNK


def _signature_or_fault(file: Path) -> copies.Signature | str:
    if not file.is_file():
        return "a broken link, or not a regular file"
    if file.stat().st_size == 0:
        return "the file is empty"
    try:
        return copies.signature(reduced.load(file, copies.SOURCE_SIDE))
    except UnidentifiedImageError:
        return "not a photo, or damaged at its start"
    except Exception as error:  # Decoders raise errors of many kinds on damaged files.
        return f"can't be read: {error}"


def _unpacked(path: Path) -> Path:
    """A zip's content, in a cache folder of its own."""
    try:
        with zipfile.ZipFile(path, metadata_encoding="utf-8") as archive:
            members = archive.infolist()
            size = sum(member.file_size for member in members)
            limit = min(MAX_ZIP_BYTES, max(10**9, MAX_ZIP_RATIO * path.stat().st_size))
            if size > limit or len(members) > MAX_ZIP_FILES:
                raise ValueError(
                    f"{path} would unpack to {size / 1e9:,.1f} GB in {len(members):,} files, over "
                    f"the limit of {limit / 1e9:,.1f} GB or {MAX_ZIP_FILES:,} files for this zip. "
                    "If you trust it, unzip it yourself and give the folder."
                )

            def extract(folder: Path) -> None:
                if size > shutil.disk_usage(folder).free:
                    raise ValueError(
                        f"{path} needs {size / 1e9:,.1f} GB, more than is free in {folder.parent}. "
                        "Set COURSE_CACHE to a folder on a larger disk."
                    )
                for member in members:
                    member.filename = member.filename.replace("\\", "/")  # as Windows writes them
                    archive.extract(member, folder)  # It drops "..", and never makes a link.

            return cache.entry(f"zips/{cache.file_digest(path)[:32]}", extract)
    except UnicodeDecodeError as error:
        raise ValueError(
            f"The names in {path} are in a local encoding, and a zip doesn't say which. "
            "Unzip it on the computer that made it, and give the folder."
        ) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError(
            f"{path} is not a whole zip without a password ({error}). Give a folder or such a zip."
        ) from error
