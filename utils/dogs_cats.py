"""The folder `cats_and_dogs_small`: found, built from a zip, or stood in for."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from utils import cache, download, images, paths

NAME = "cats_and_dogs_small"
URL = (
    "https://download.microsoft.com/download/3/E/1/"
    "3E1C3F21-ECDB-4869-8368-6DEBA77B919F/kagglecatsanddogs_5340.zip"
)
SHA256 = "b7974bd00a84a99921f36ee4403f089853777b5ae8d151c76a86e64900334af9"
MICROSOFT_ZIP, KAGGLE_ZIP = "kagglecatsanddogs_5340.zip", "train.zip"
PER_CLASS = {"train": 1000, "validation": 500, "test": 500}
STAND_IN_PER_CLASS = {"train": 8, "validation": 2, "test": 4}


def folder(setting: str) -> Path:
    """The folder holding `{train,validation,test}/<class>/`. Prints which data it is."""
    if setting == "smoke":
        print("Data: a STAND-IN for dogs and cats, cropped from the sample photos.")
        return _stand_in()
    found = paths.data_folder() / NAME
    if found.is_dir():
        _require_complete(found)
    else:
        found = cache.entry(NAME, _build)
    print(f"Data: {NAME} (Asirra photos, Microsoft Research and Petfinder.com).")
    return found


def _require_complete(root: Path) -> None:
    for split, expected in PER_CLASS.items():
        for animal in ("cats", "dogs"):
            count = len(list((root / split / animal).glob("[!.]*.jpg")))
            if count < expected:
                raise ValueError(
                    f"{root / split / animal} has {count} photos, not {expected}. Copy the data "
                    f"set again, or move {root} away to have it downloaded."
                )


def _archive() -> Path:
    for name in (MICROSOFT_ZIP, KAGGLE_ZIP):
        if (paths.data_folder() / name).is_file():
            return paths.data_folder() / name
    return download.fetch(
        URL,
        SHA256,
        f"save it as {paths.data_folder() / MICROSOFT_ZIP}; or put Kaggle's {KAGGLE_ZIP} "
        "(Dogs vs. Cats) in that folder",
    )


def _build(target: Path) -> None:
    path = _archive()
    seen: set[str] = set()
    try:
        with zipfile.ZipFile(path) as archive:
            for animal in ("cat", "dog"):
                photos = _distinct_jpegs(archive, animal, seen)
                for split, count in PER_CLASS.items():
                    (target / split / f"{animal}s").mkdir(parents=True)
                    for _ in range(count):
                        number, jpeg = next(photos)
                        (target / split / f"{animal}s" / f"{animal}.{number}.jpg").write_bytes(jpeg)
    except zipfile.BadZipFile as error:
        raise ValueError(f"{path} is damaged or incomplete ({error}). Fetch it again.") from error
    except StopIteration:
        raise ValueError(
            f"{path} has fewer than {sum(PER_CLASS.values())} usable {animal} photos "
            f"named {animal.title()}/N.jpg or {animal}.N.jpg. Is it the right file?"
        ) from None


def _distinct_jpegs(
    archive: zipfile.ZipFile, animal: str, seen: set[str]
) -> Iterator[tuple[int, bytes]]:
    """One animal's photos in numerical order, less unreadable files and copies of earlier ones."""
    pattern = re.compile(rf"(?:^|/){animal}[/.](\d+)\.jpg$", re.IGNORECASE)
    members = {int(m[1]): name for name in archive.namelist() if (m := pattern.search(name))}
    for number in sorted(members):
        content = archive.read(members[number])
        try:
            pixels = images.load_image(io.BytesIO(content))
        except (OSError, ValueError):
            continue
        digest = cache.array_digest([pixels])
        if digest in seen:
            continue
        seen.add(digest)
        if Image.open(io.BytesIO(content)).format != "JPEG":  # TensorFlow can't decode them all.
            buffer = io.BytesIO()
            Image.fromarray(pixels).save(buffer, "JPEG", quality=95)
            content = buffer.getvalue()
        yield number, content


def _stand_in() -> Path:
    """Random crops of the cat against random crops of the rocket: enough to exercise the code."""
    sources = {"cats": paths.SAMPLES / "cat.jpg", "rockets": paths.SAMPLES / "rocket.jpg"}

    def build(target: Path) -> None:
        rng = np.random.default_rng(0)
        for name, file in sources.items():
            photo = images.load_image(file)
            side = int(0.8 * min(photo.shape[:2]))
            for split, count in STAND_IN_PER_CLASS.items():
                (target / split / name).mkdir(parents=True)
                for number in range(count):
                    top, left = (rng.integers(length - side) for length in photo.shape[:2])
                    crop = Image.fromarray(photo[top : top + side, left : left + side])
                    crop.save(target / split / name / f"{number}.jpg", quality=90)

    key = [*map(cache.file_digest, sources.values()), STAND_IN_PER_CLASS]
    return cache.entry(f"stand_in/{key}", build)
