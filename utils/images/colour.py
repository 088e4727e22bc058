"""Convert a photo's colours to sRGB."""

import functools
import io

import numpy as np
from PIL import Image, ImageCms, ImageOps

FITS = ("stretch", "crop", "pad")

_MODES = {"RGB ": "RGB", "GRAY": "L", "CMYK": "CMYK"}
_SRGB = ImageCms.createProfile("sRGB")
_SAME = 2  # Levels. The many profiles that describe sRGB differ from each other by this much.


def to_srgb(
    image: Image.Image, profile: bytes | None, size: tuple[int, int] | None, fit: str = "stretch"
) -> Image.Image:
    """The image in sRGB, with transparency on white, and fitted to (width, height) if asked."""
    transform = _transform(profile) if profile and readable(profile) else None
    native = "CMYK" if image.mode == "CMYK" else Image.getmodebase(image.mode).replace("P", "RGB")
    if transform and transform.input_mode != native:  # As on a colour photo that was made grey.
        transform = None
    if image.mode == "La":
        image = image.convert("LA")
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    mode = native if transform else "RGB"
    if image.mode != mode:
        image = image.convert(mode)
    if size:  # First, so that few pixels are transformed.
        image = _resized(image, size, fit)
    image = transform.apply(image) if transform else image
    if size and image.size != size:  # Last, so that the bars are black under any profile.
        left, top = (round((a - b) / 2) for a, b in zip(size, image.size, strict=True))
        image = image.crop((-left, -top, size[0] - left, size[1] - top))
    return image


def _resized(image: Image.Image, size: tuple[int, int], fit: str) -> Image.Image:
    if fit == "crop":
        return ImageOps.fit(image, size, Image.Resampling.BILINEAR)
    if fit == "pad":  # Pillow's `contain` fails on a strip that would be under a pixel wide.
        scale = min(size[0] / image.width, size[1] / image.height)
        size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return image.resize(size, Image.Resampling.BILINEAR)


@functools.lru_cache(32)
def readable(profile: bytes) -> bool:
    """Whether an ICC profile is whole."""
    try:
        _transform(profile)
    except (OSError, ValueError, ImageCms.PyCMSError):
        return False
    return True


@functools.lru_cache(32)
def _transform(profile: bytes) -> ImageCms.ImageCmsTransform | None:
    """From a profile to sRGB, or None if that would change nothing."""
    source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
    mode = _MODES.get(source.profile.xcolor_space)
    if mode is None:
        return None
    transform = ImageCms.buildTransform(source, _SRGB, mode, "RGB")
    grid = np.mgrid[0:256:17, 0:256:17, 0:256:17].reshape(3, 1, -1).transpose(1, 2, 0)
    probe = Image.fromarray(grid.astype(np.uint8)).convert(mode)
    change = np.array(transform.apply(probe), int) - np.array(probe.convert("RGB"))
    return transform if np.abs(change).max() > _SAME else None
