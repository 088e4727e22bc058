"""Decode a camera's photo once. The scan, the features and each epoch all read every photo."""

import functools
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import PIL
import pillow_heif
from PIL import Image

from utils import cache
from utils.images import loading

SIDE = 224  # What every backbone takes.
LARGE = 4_000_000  # Pixels. A smaller photo is too quick to decode to be worth 150 KB of cache.


def load_images(files: Sequence[str | Path], size: int) -> np.ndarray:
    """`load_image` in parallel, into one uint8 array of shape (photos, size, size, 3)."""
    read = load if size == SIDE else loading.load_image
    batch = np.empty((len(files), size, size, 3), np.uint8)
    with ThreadPoolExecutor(loading.THREADS) as pool:
        for index, image in enumerate(pool.map(lambda file: read(file, size), files)):
            batch[index] = image
    return batch


def load(file: str | Path, size: int) -> np.ndarray:
    """A photo at `SIDE` or less. A large one is made from a cached version at `SIDE`."""
    with loading.opened(file) as photo:
        if photo.width * photo.height < LARGE:
            return loading.decode(photo, size)
    return loading.decode(Image.fromarray(_cached(Path(file).expanduser())), size)


def _cached(file: Path) -> np.ndarray:
    def build(folder: Path) -> None:
        np.save(folder / "pixels.npy", loading.load_image(file, SIDE))

    name = f"photos/{_decoders()}/{cache.file_digest(file)[:32]}"
    try:
        return np.load(cache.entry(name, build) / "pixels.npy")
    except OSError:  # A full or read-only cache must not pass for a damaged photo.
        return loading.load_image(file, SIDE)


@functools.cache
def _decoders() -> str:
    """All that decides the cached pixels, but for the photo."""
    ours = cache.file_digest(Path(loading.__file__))[:8]
    return f"{SIDE}-{PIL.__version__}-{pillow_heif.__version__}-{ours}"
