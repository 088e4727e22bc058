"""EuroSAT: ten kinds of land, in satellite images of 64 x 64 pixels."""

import io
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from utils import download, images, paths
from utils.data import Split

NAME = "EuroSAT_RGB"
URL = f"https://zenodo.org/records/7711810/files/{NAME}.zip?download=1"
SHA256 = "b4f5b234ecb7d7ff9c6cddb046543b4717c53fd6e9815be6c0e80cc614f51b90"
# Each class's folder, and its name in the lessons.
CLASSES = {
    "AnnualCrop": "annual crop",
    "Forest": "forest",
    "HerbaceousVegetation": "grassland",
    "Highway": "highway",
    "Industrial": "industrial",
    "Pasture": "pasture",
    "PermanentCrop": "permanent crop",
    "Residential": "residential",
    "River": "river",
    "SeaLake": "sea or lake",
}
# The numbers that each class's images have in their file names.
NUMBERS = {"train": range(1, 701), "validation": range(701, 801), "test": range(801, 1001)}
STAND_IN_PER_CLASS = 2  # In each held-out split.

Reader = Callable[[int, int], np.ndarray]


def load(setting: str, count: int, size: int = 64) -> tuple[Split, Split, Split]:
    """The first `count` of 7,000 training images, then 1,000 for validation and 2,000 for the test.

    The classes take turns, so any leading slice is balanced. Prints which data it is.
    """
    most = len(CLASSES) * len(NUMBERS["train"])
    if not 0 < count <= most:
        raise ValueError(f"Asked for {count} training images, but EuroSAT gives 1 to {most:,}.")
    smoke = setting == "smoke"
    read = _stand_in(size) if smoke else _reader(size)

    def split(name: str, length: int) -> Split:
        turns, labels = np.divmod(np.arange(length), len(CLASSES))
        pixels = [
            read(label, NUMBERS[name][turn]) for turn, label in zip(turns, labels, strict=True)
        ]
        return Split(np.stack(pixels), labels, list(CLASSES.values()))

    train = split("train", count)
    validation, test = (
        split(name, len(CLASSES) * (STAND_IN_PER_CLASS if smoke else len(NUMBERS[name])))
        for name in ("validation", "test")
    )
    source = "a STAND-IN for EuroSAT, cropped from the sample photos" if smoke else "EuroSAT"
    print(
        f"Data: {source}, {count:,} training, {len(validation.labels):,} validation and "
        f"{len(test.labels):,} test images."
    )
    return train, validation, test


def _source() -> Path:
    """The user's folder or zip, or else the downloaded zip."""
    folder, archive = paths.data_folder() / NAME, paths.data_folder() / f"{NAME}.zip"
    if supplied := next(filter(Path.exists, (folder, archive)), None):
        return supplied
    return download.fetch(URL, SHA256, f"save it as {archive}")


def _reader(size: int) -> Reader:
    source = _source()
    cure = f"Copy it again, or move {source.name} away to have it downloaded."
    try:
        root = source if source.is_dir() else zipfile.Path(source)
    except zipfile.BadZipFile as error:
        raise ValueError(f"{source} is damaged or incomplete ({error}). {cure}") from error
    if (root / NAME).is_dir():  # As in the zip, or in a folder that it was unpacked into.
        root /= NAME

    def read(label: int, number: int) -> np.ndarray:
        folder = list(CLASSES)[label]
        name = f"{folder}/{folder}_{number}.jpg"
        try:
            return images.load_image(io.BytesIO((root / name).read_bytes()), size)
        except (OSError, zipfile.BadZipFile) as error:
            raise ValueError(f"{name} in {source} is missing or damaged. {cure}") from error

    return read


def _stand_in(size: int) -> Reader:
    """Crops of a photo in one of three tints for each class: enough to exercise the code."""
    photos = [images.sample(name, 2 * size) for name in ("astronaut", "cat", "coffee", "rocket")]

    def read(label: int, number: int) -> np.ndarray:
        tint, photo = divmod(label, len(photos))
        top, left = np.random.default_rng([label, number]).integers(size, size=2)
        return np.roll(photos[photo][top : top + size, left : left + size], tint, axis=2)

    return read
