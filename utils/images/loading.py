"""Decode photos into arrays."""

import contextlib
import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np
import pillow_heif
from PIL import Image, ImageOps

from utils import paths, settings

MAX_PIXELS = 300_000_000
THREADS = min(os.cpu_count() or 1, 4)  # Each may hold a whole photo, at up to a gigabyte.
# Not all that Pillow knows: for some formats it would start another program.
FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF", "BMP", "TIFF", "PPM", "JPEG2000", "PSD"]

pillow_heif.register_heif_opener()
# Pillow warns above this number and refuses above twice it; its default refuses a phone's 200 MP.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)

Source = str | Path | IO[bytes]


def load_image(path: Source, size: int | tuple[int, int] | None = None) -> np.ndarray:
    """Read a photo as upright uint8 RGB of shape (height, width, 3).

    `size` is a side or (height, width); the photo is stretched to it, as Keras's loaders do.
    Transparency is put on white, and 16-bit values are scaled to 8 bits.
    """
    with opened(path) as photo:
        return decode(photo, size)


@contextlib.contextmanager
def opened(path: Source) -> Iterator[Image.Image]:
    """A photo of which only the header has been read."""
    try:
        with Image.open(
            Path(path).expanduser() if isinstance(path, str) else path, formats=FORMATS
        ) as photo:
            yield photo
    except Image.DecompressionBombError as error:
        raise ValueError(
            f"The photo is over the limit of {MAX_PIXELS // 10**6} megapixels."
        ) from error


def decode(photo: Image.Image, size: int | tuple[int, int] | None) -> np.ndarray:
    """The pixels of an opened photo, as `load_image` describes them."""
    shape = (size, size) if isinstance(size, int | np.integer) else size
    if shape:  # A JPEG decodes faster at 1/2 to 1/8 of its size.
        photo.draft(None, (max(shape), max(shape)))
    ImageOps.exif_transpose(photo, in_place=True)
    image = _to_rgb(photo)
    if shape:
        image = image.resize((shape[1], shape[0]), Image.Resampling.BILINEAR)
    return np.array(image)


def sample(name: str, size: int | tuple[int, int] | None = None) -> np.ndarray:
    """One of the course's own photos, by name."""
    files = {file.stem: file for file in sorted(paths.SAMPLES.glob("*.jpg"))}
    settings.require_known("sample photo", [name], files)
    return load_image(files[name], size)


def _to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow's conversion would clip 16-bit grey at 255.
        image = Image.fromarray((np.array(image) / 257).round().clip(0, 255).astype(np.uint8))
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    return image.convert("RGB")
