"""Find the photos in a folder or a zip, by their content and not by their names."""

import os
import zipfile
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from utils.images import colour, copies, depth, litter, loading, reduced, zips

Skipped = list[tuple[Path, str]]


class Found(NamedTuple):
    """What `find` found."""

    root: Path
    photos: dict[Path, copies.Signature]
    skipped: Skipped
    ranges: depth.Ranges
    notes: list[str]


def read_photos(
    path: str | Path, ranges: depth.Ranges | None = None
) -> tuple[Path, dict[Path, copies.Signature], Skipped]:
    """The folder that was read, each usable photo's signature, and each other file's fault.

    Photos of more than 8 bits are from now on loaded on one scale: by `ranges`, if given.
    """
    return find(path, ranges)[:3]


def find(path: str | Path, ranges: depth.Ranges | None) -> Found:
    """`read_photos`, with the ranges that were chosen and with notes for the user."""
    root, files, faults, notes = listed(path)
    with ThreadPoolExecutor(loading.THREADS) as pool:
        outcomes = pool.map(
            lambda file: faults[file] if file in faults else or_fault(_signature, file), files
        )
        results = dict(zip(files, outcomes, strict=True))
    reduced.trim()
    photos = {file: result for file, result in results.items() if not isinstance(result, str)}
    skipped = [(file, result) for file, result in results.items() if isinstance(result, str)]

    deep = {file: photo.inferred for file, photo in photos.items() if photo.inferred}
    ranges = depth.widest(deep.values()) | (ranges or {})
    for file in deep:
        depth.remember(file, ranges)
    return Found(root, photos, skipped, ranges, notes + _notes(root, photos, ranges))


def listed(
    path: str | Path, single: bool = False
) -> tuple[Path, list[Path], dict[Path, str], list[str]]:
    """The folder that is read and its files, unopened; and a zip's faults and notes.

    With `single`, the path may also be that of one photo.
    """
    root = Path(path).expanduser().absolute()
    if not root.exists():
        raise ValueError(f"There is no folder or zip at {root}. Check the path.")
    if root.is_dir():
        return root, _walk(root), {}, []
    if not isinstance(fault := or_fault(_signature, root), str):
        if single:
            return root.parent, [root], {}, []
        raise ValueError(f"{root} is a single photo. Give a folder of photos, or a zip of one.")
    if root.is_file():
        with root.open("rb") as stream:
            if stream.read(2) == b"PK" or zipfile.is_zipfile(stream):
                root, faults, notes = zips.unpack(root)
                return root, _walk(root), faults, notes
    raise ValueError(
        f"{root} is neither a folder nor a zip{f', nor a photo ({fault})' * single}. If it is an "
        "archive of another kind, such as tar, 7z or rar, unpack it and give the folder."
    )


def _walk(root: Path) -> list[Path]:
    """Every file, less the litter."""
    files: list[Path] = []
    for folder, subfolders, names in os.walk(root, onerror=_refuse, followlinks=True):
        here = Path(folder)
        above = {path.resolve() for path in (here, *here.parents)}  # A link to these is a loop.
        subfolders[:] = [
            name
            for name in subfolders
            if not litter.is_litter(name) and (here / name).resolve() not in above
        ]
        files += [here / name for name in names if not litter.is_litter(name)]
    return sorted(files)


def _refuse(error: OSError) -> None:
    raise ValueError(f"Can't read {error.filename}: {error.strerror}.") from error


def or_fault[Result](read: Callable[[Path], Result], file: Path) -> Result | str:
    """What `read` makes of a photo, or else why the file is none."""
    if not file.is_file():
        return "a broken link, or not a regular file"
    try:
        return read(file)
    except loading.Unreadable as error:
        return error.reason
    except OSError as error:
        return f"can't be opened: {error.strerror}"


def _signature(file: Path) -> copies.Signature:
    with loading.opened(file) as photo:
        decoded = reduced.decode(file, photo, copies.SOURCE_SIDE, {})
    remarks = []
    if photo.more_pages:
        remarks.append("TIFFs of several pages, of which only the first is used")
    if photo.profile and not colour.readable(photo.profile):
        remarks.append("Photos with a damaged colour profile, which are taken for sRGB")
    return copies.signature(photo, decoded, remarks)


def _notes(root: Path, photos: dict[Path, copies.Signature], ranges: depth.Ranges) -> list[str]:
    """Each remark once, with a count and an example."""
    files = defaultdict(list)
    for file, photo in photos.items():
        for remark in photo.remarks:
            files[remark].append(file)
        for kind, (_, own) in photo.inferred.items():
            black, white = ranges[kind]
            files[f"Photos of {kind} values, read from {black} (black) to {white} (white)"] += [
                file
            ]
            if own > white:
                files["Photos with values above white, which are clipped"].append(file)
            if own < white / 4:
                files["Photos that use little of that range, and so are dark"].append(file)
    return [
        f"{remark}: {len(some):,}, such as {some[0].relative_to(root)}."
        for remark, some in files.items()
    ]
