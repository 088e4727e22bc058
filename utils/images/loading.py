"""Decode photos into arrays."""

import contextlib
import io
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from PIL import Image, UnidentifiedImageError

from utils import paths, settings
from utils.images import colour, depth, exif, formats, tiff

THREADS = min(os.cpu_count() or 1, 4)  # Each may hold a whole photo, at up to a gigabyte.

Source = str | Path | IO[bytes]
Size = int | tuple[int, int] | None
Photo = formats.Picture | tiff.Tiff


class Unreadable(OSError, ValueError):
    """A file is no photo that can be read. `reason` says why, without naming the file."""

    def __init__(self, reason: str, file: Path | None = None) -> None:
        super().__init__(f"{file}: {reason}" if file else reason)
        self.reason = reason


class _Empty(Exception):
    pass


class Decoded(NamedTuple):
    """A photo's pixels, and the range of its values if that had to be inferred from it alone."""

    pixels: np.ndarray
    inferred: depth.Ranges


def load_image(
    path: Source, size: Size = None, ranges: depth.Ranges | None = None, fit: str = "stretch"
) -> np.ndarray:
    """Read a photo as upright uint8 sRGB of shape (height, width, 3), transparency on white.

    `size` is a side or (height, width); the photo is stretched to it, as Keras's loaders do,
    unless `fit` is "crop", which keeps its middle, or "pad", which adds black bars.
    A photo of more than 8 bits is scaled by `ranges`, such as a scan's. Without them it is scaled
    as the scan that found it was, or else by the narrowest usual range that holds its values.
    """
    settings.require_known("fit", [fit], colour.FITS)
    with opened(path) as photo:
        return decode(photo, size, known_ranges(photo, path, ranges), fit).pixels


@contextlib.contextmanager
def opened(source: Source) -> Iterator[Photo]:
    """A photo of which only the header has been read. Any fault in it is raised as `Unreadable`."""
    path = Path(source).expanduser() if isinstance(source, str | os.PathLike) else None
    with path.open("rb") if path else contextlib.nullcontext(source) as file:
        assert not isinstance(file, str | Path)
        try:
            yield _header(file)
        except Unreadable:
            raise
        except Exception as error:  # Decoders raise errors of many kinds on damaged files.
            raise Unreadable(_reason(error), path) from error


def known_ranges(photo: Photo, source: Source, given: depth.Ranges | None) -> depth.Ranges:
    """What is known about a photo's scale before it is decoded."""
    if not photo.deep:
        return {}
    on_disk = isinstance(source, str | Path)
    return given or (depth.remembered(Path(str(source)).expanduser()) if on_disk else {})


def decode(photo: Photo, size: Size, ranges: depth.Ranges, fit: str = "stretch") -> Decoded:
    """The pixels of an opened photo, as `load_image` describes them."""
    shape = (size, size) if isinstance(size, int | np.integer) else size
    content, orientation = photo.read(max(shape) if shape else None)
    image, inferred = (
        depth.to_image(content, ranges) if isinstance(content, depth.Samples) else (content, {})
    )
    image = exif.upright(image, orientation)
    image = colour.to_srgb(image, photo.profile, (shape[1], shape[0]) if shape else None, fit)
    return Decoded(np.array(image), inferred)


def sample(name: str, size: Size = None) -> np.ndarray:
    """One of the course's own photos, by name."""
    files = {file.stem: file for file in sorted(paths.SAMPLES.glob("*.jpg"))}
    settings.require_known("sample photo", [name], files)
    return load_image(files[name], size)


def _header(file: IO[bytes]) -> Photo:
    if not file.seekable():
        file = io.BytesIO(file.read())
    file.seek(0)
    signature = file.read(4)
    file.seek(0)
    if not signature:
        raise _Empty
    photo = tiff.Tiff(file) if signature in tiff.SIGNATURES else formats.Picture(file)
    if photo.area > formats.MAX_PIXELS:
        raise Image.DecompressionBombError
    return photo


def _reason(error: Exception) -> str:
    if isinstance(error, _Empty):
        return "the file is empty"
    if isinstance(error, Image.DecompressionBombError):
        return f"over the limit of {formats.MAX_PIXELS // 10**6} megapixels"
    if isinstance(error, UnidentifiedImageError):
        return "not a photo in a format that is read (JPEG, PNG, HEIC...), or damaged at its start"
    return f"can't be read: {str(error) or type(error).__name__}"
