"""Decode a camera's photo once. The scan, the features and each epoch all read every photo."""

import functools
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

import numpy as np
from PIL import Image

from utils import cache, settings
from utils.images import colour, depth, exif, formats, loading, tiff

SIDE = 224  # What every backbone takes.
LARGE = 4_000_000  # Pixels. A smaller photo is too quick to decode to be worth 150 KB of cache.
CACHE_BYTES = 2 * 10**9

_grown = threading.Event()


def load_images(
    files: Sequence[str | Path],
    size: int,
    ranges: depth.Ranges | None = None,
    fit: str = "stretch",
) -> np.ndarray:
    """`load_image` in parallel, into one uint8 array of shape (photos, size, size, 3).

    Photos of more than 8 bits that no scan has found share one scale.
    """
    settings.require_known("fit", [fit], colour.FITS)
    batch = np.empty((len(files), size, size, 3), np.uint8)

    def fill(indices: Iterable[int], given: depth.Ranges | None) -> list[depth.Ranges]:
        def load(index: int) -> depth.Ranges:
            file = Path(files[index]).expanduser()
            with loading.opened(file) as photo:
                known = loading.known_ranges(photo, file, given)
                if (size, fit) == (SIDE, "stretch"):
                    batch[index], inferred = decode(file, photo, size, known)
                else:
                    batch[index], inferred = loading.decode(photo, size, known, fit)
            return inferred

        with ThreadPoolExecutor(loading.THREADS) as pool:
            return list(pool.map(load, indices))

    inferred = fill(range(len(files)), ranges)
    shared = depth.widest(inferred)
    fill((i for i, own in enumerate(inferred) if not own.items() <= shared.items()), shared)
    trim()
    return batch


def decode(file: Path, photo: loading.Photo, size: int, ranges: depth.Ranges) -> loading.Decoded:
    """`loading.decode` at `SIDE` or less. A large photo is made from a cached version at `SIDE`."""
    if photo.area < LARGE or (photo.deep and photo.deep not in ranges):
        return loading.decode(photo, size, ranges)

    def compute() -> np.ndarray:
        _grown.set()
        return loading.decode(photo, SIDE, ranges).pixels

    pixels = cache.array(f"photos/{_decoders()} {ranges} {cache.file_digest(file)}", compute)
    small = Image.fromarray(pixels).resize((size, size), Image.Resampling.BILINEAR)
    return loading.Decoded(np.array(small), {})


def trim() -> None:
    """Bound the cache, if it has grown. It spares the photos that a running process has read."""
    if _grown.is_set():
        _grown.clear()
        cache.trim("photos", CACHE_BYTES)


@functools.cache
def _decoders() -> str:
    """All that decides the cached pixels, but for the photo and its range."""
    modules = (colour, depth, exif, formats, loading, tiff)
    ours = [cache.file_digest(Path(str(module.__file__))) for module in modules]
    theirs = map(metadata.version, ("pillow", "pi-heif", "tifffile", "imagecodecs"))
    return " ".join([str(SIDE), *theirs, *ours])
