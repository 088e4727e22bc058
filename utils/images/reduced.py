"""Decode a camera's photo once. The scan, the features and each epoch all read every photo."""

import contextlib
import functools
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import PIL
import pillow_heif
from PIL import Image

from utils import cache, paths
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
    name = f"photos/{_decoders()}/{cache.file_digest(file)[:32]}"
    if cache.has(name):
        return np.load(paths.cache_folder() / name / "pixels.npy")
    pixels = loading.load_image(file, SIDE)
    with contextlib.suppress(OSError):  # A full or read-only cache is no fault of the photo's.
        cache.entry(name, lambda folder: np.save(folder / "pixels.npy", pixels))
    return pixels


@functools.cache
def _decoders() -> str:
    """All that decides the cached pixels, but for the photo."""
    ours = cache.file_digest(Path(loading.__file__))[:8]
    return f"{SIDE}-{PIL.__version__}-{pillow_heif.__version__}-{ours}"
