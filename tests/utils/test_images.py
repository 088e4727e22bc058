import io
import struct
import subprocess
import sys
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms

from utils import images, paths, widgets

CAT = images.sample("cat", (96, 144))
GOOD = {kind: {"quality": 95} for kind in ("JPEG", "WEBP", "AVIF")}
TURN = Image.Transpose
# How a camera stores an upright scene under each EXIF orientation.
STORED = {
    2: TURN.FLIP_LEFT_RIGHT,
    3: TURN.ROTATE_180,
    4: TURN.FLIP_TOP_BOTTOM,
    5: TURN.TRANSPOSE,
    6: TURN.ROTATE_90,
    7: TURN.TRANSVERSE,
    8: TURN.ROTATE_270,
}


def saved(image, kind, **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return io.BytesIO(buffer.getvalue())


def assert_close(loaded, expected):
    assert loaded.dtype == np.uint8 and loaded.shape == expected.shape
    assert np.abs(loaded.astype(int) - expected).mean() < 4


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_comes_out_upright(orientation, kind):
    exif = Image.Exif()
    exif[0x0112] = orientation
    file = saved(
        Image.fromarray(CAT).transpose(STORED[orientation]), kind, exif=exif, **GOOD.get(kind, {})
    )
    assert_close(images.load_image(file), CAT)


@pytest.mark.parametrize(
    ("mode", "kind"),
    [
        ("RGB", "AVIF"),
        ("RGB", "GIF"),
        ("RGB", "BMP"),
        ("CMYK", "JPEG"),
        ("RGBA", "PNG"),
    ],
)
def test_formats_and_modes_give_the_same_photo(mode, kind):
    assert_close(
        images.load_image(saved(Image.fromarray(CAT).convert(mode), kind, quality=95)), CAT
    )


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_sixteen_bits_are_scaled(kind):
    deep = Image.fromarray(CAT[..., 0].astype("uint16") * 257)
    np.testing.assert_array_equal(images.load_image(saved(deep, kind)), CAT[..., [0, 0, 0]])


@pytest.mark.parametrize(
    ("mode", "options"), [("RGBA", {}), ("LA", {}), ("P", {"transparency": 0})]
)
def test_transparency_is_white(mode, options):
    assert (images.load_image(saved(Image.new(mode, (4, 4)), "PNG", **options)) == 255).all()


@given(st.integers(1, 200), st.integers(1, 200))
def test_size_is_height_then_width(height, width):
    assert images.sample("cat", (height, width)).shape == (height, width, 3)


def test_a_truncated_photo_is_an_error():
    with pytest.raises(OSError):
        images.load_image(io.BytesIO(saved(Image.fromarray(CAT), "JPEG").read()[:1500]))


def test_a_photo_past_the_limit_is_refused_from_its_header():
    for header in (b"P5 20000 20000 255 ", b"P5 90000 90000 255 "):
        with pytest.raises(ValueError, match="300 megapixels"):
            images.load_image(io.BytesIO(header))


GREY = CAT[..., [1, 1, 1]]
P3 = imagecodecs.cms_profile(
    "rgb",
    whitepoint=[0.3127, 0.329, 1],
    primaries=[0.68, 0.32, 1, 0.265, 0.69, 1, 0.15, 0.06, 1],
    gamma=2.2,
)
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))


def tiff(values, **options):
    buffer = io.BytesIO()
    tifffile.imwrite(buffer, values, **options)
    return buffer


def in_profile(pixels, profile):
    return ImageCms.profileToProfile(Image.fromarray(pixels), SRGB, io.BytesIO(profile))


def test_a_heic_is_upright_and_in_srgb():
    """The file holds CAT, stored on its side and in the colours of P3."""
    assert_close(images.load_image(Path(__file__).with_name("cat.heic")), CAT)


@pytest.mark.parametrize("size", [None, 50])
@pytest.mark.parametrize("options", [{}, {"icc_profile": SRGB.tobytes()}, {"icc_profile": b"bad"}])
def test_an_ordinary_jpeg_has_exactly_pillows_pixels(size, options):
    file = saved(Image.open(paths.SAMPLES / "cat.jpg"), "JPEG", **options)
    wanted = Image.open(io.BytesIO(file.getvalue()))
    if size:
        wanted.draft(None, (size, size))
        wanted = wanted.resize((size, size), Image.Resampling.BILINEAR)
    np.testing.assert_array_equal(images.load_image(file, size), wanted)


@pytest.mark.parametrize("profile", [P3, imagecodecs.cms_profile("adobergb")], ids=["P3", "Adobe"])
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
def test_a_colour_profile_is_converted(kind, profile):
    vivid = np.full((32, 32, 3), (30, 200, 60), "uint8")
    stored = in_profile(vivid, profile)
    assert np.abs(np.array(stored, int) - vivid).mean() > 15
    assert_close(
        images.load_image(saved(stored, kind, icc_profile=profile, **GOOD.get(kind, {}))), vivid
    )


def test_a_grey_profile_is_converted_and_a_misplaced_one_ignored():
    grey = Image.new("L", (4, 4), 55)
    linear = imagecodecs.cms_profile("gray", gamma=1.0)
    assert abs(images.load_image(saved(grey, "PNG", icc_profile=linear)).mean() - 128) < 2
    assert images.load_image(saved(grey, "JPEG", icc_profile=P3)).mean() == 55


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(
    "fields",
    [
        [(274, 3, 1, "H", 6), (282, 2, 3, "4s", b"72")],
        [(274, 3, 1, "H", 6), (282, 2, 2, "4s", b"7"), (296, 3, 1, "H", 2)],
        [(271, 2, 40, "I", 60000), (274, 3, 1, "H", 6)],
        [(270, 99, 1, "I", 0), (274, 3, 1, "H", 6), (34665, 4, 1, "I", 60000)],
        [(274, 4, 1, "I", 6)],
        [(274, 1, 1, "B", 6)],
        [(274, 2, 2, "4s", b"6")],
    ],
    ids=["text", "one letter", "past the end", "no such type", "long", "byte", "spelt out"],
)
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_odd_exif_fields_leave_a_photo_upright(kind, fields, order):
    exif = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HIH", 42, 8, len(fields))
    for *head, code, value in fields:
        exif += struct.pack(f"{order}HHI{code}", *head, value).ljust(12, b"\0")
    stored = Image.fromarray(CAT).transpose(STORED[6])
    assert_close(images.load_image(saved(stored, kind, exif=b"Exif\0\0" + exif, quality=95)), CAT)


@given(st.binary(max_size=60), st.sampled_from([b"", b"II*\0\x08\0\0\0", b"MM\0*\0\0\0\x08"]))
def test_no_exif_makes_a_photo_unreadable(junk, start):
    for kind in ("JPEG", "PNG", "WEBP"):
        file = saved(Image.fromarray(CAT), kind, exif=b"Exif\0\0" + start + junk)
        assert images.load_image(file).size == CAT.size


@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
@pytest.mark.parametrize("photo", [CAT, GREY[..., 0]], ids=["colour", "grey"])
def test_fewer_bits_in_a_sixteen_bit_file(photo, bits):
    values = (photo / 255 * (2**bits - 1)).round().astype("uint16")
    for file in (tiff(values), io.BytesIO(imagecodecs.png_encode(values))):
        assert_close(images.load_image(file), CAT if photo.ndim == 3 else GREY)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize(("black", "white"), [(0, 1), (-1, 1), (0, 255), (0, 4095), (0, 65000)])
def test_floats_of_the_usual_ranges(black, white, dtype):
    values = (black + CAT / 255 * (white - black)).astype(dtype)
    values[0, :4, 0] = np.nan, np.inf, black, white
    assert_close(images.load_image(tiff(values, photometric="rgb")), CAT)


@pytest.mark.parametrize(("dtype", "white"), [("uint16", 4095), ("int32", 16383), ("float32", 255)])
def test_a_dark_photo_keeps_its_sets_scale(tmp_path, dtype, white):
    files = [tmp_path / "bright.tif", tmp_path / "dark.tif"]
    for file, share in zip(files, (1, 0.04), strict=True):
        tifffile.imwrite(file, (GREY[..., 0] / 255 * share * white).astype(dtype))
    assert_close(images.load_images(files, 96)[1], images.load_images(files, 96)[0] * 0.04)
    images.read_photos(tmp_path)
    assert_close(images.load_image(str(files[1])), GREY * 0.04)
    assert images.load_images(files[1:], 96).mean() < 6
    ranges = {"float" if dtype == "float32" else "integer": (0, white)}
    assert_close(images.load_image(io.BytesIO(files[1].read_bytes()), None, ranges), GREY * 0.04)


@pytest.mark.parametrize("compression", [None, "lzw", "zlib", "packbits", "zstd"])
@pytest.mark.parametrize("layout", [{}, {"tile": (32, 64)}, {"byteorder": ">", "bigtiff": True}])
@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize("values", [CAT, CAT.astype("uint16") * 257], ids=["8", "16"])
def test_ordinary_tiffs(values, planar, layout, compression):
    stored = np.rot90(values)
    file = tiff(
        np.moveaxis(stored, 2, 0) if planar else stored,
        photometric="rgb",
        planarconfig="separate" if planar else "contig",
        compression=compression,
        extratags=[(274, "H", 1, 6)],
        **layout,
    )
    np.testing.assert_array_equal(images.load_image(file), CAT)


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize("compression", ["raw", "tiff_lzw", "jpeg"])
def test_turned_ycbcr_tiffs(compression, orientation):
    stored = Image.fromarray(CAT).transpose(STORED[orientation]).convert("YCbCr")
    options = GOOD["JPEG"] if compression == "jpeg" else {}
    file = saved(stored, "TIFF", compression=compression, tiffinfo={274: orientation}, **options)
    assert_close(images.load_image(file), CAT)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGBA", "CMYK", "LAB"])
def test_a_tiffs_colour_models(mode):
    image = Image.fromarray(CAT).convert(mode)
    assert_close(images.load_image(saved(image, "TIFF")), np.array(image.convert("RGB")))


def test_tiffs_that_are_inverted_or_premultiplied():
    inverted = tiff(4095 - GREY[..., 0].astype("uint16") * 16, photometric="miniswhite")
    assert_close(images.load_image(inverted), GREY)
    for photo, photometric in [(CAT, "rgb"), (GREY[..., :1], "minisblack")]:
        half = np.dstack([photo // 2, np.full(CAT.shape[:2], 128, "uint8")])
        file = tiff(half, photometric=photometric, extrasamples=["assocalpha"])
        assert_close(images.load_image(file), np.broadcast_to(photo // 2 + 127, CAT.shape))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (tiff(np.zeros((8, 8, 6), "uint8"), planarconfig="contig").getvalue(), "6 channels"),
        (tiff(np.zeros((8, 8), "complex64")).getvalue(), "not real numbers"),
        (tiff(CAT, subfiletype=1).getvalue(), "camera raw"),
        (tiff(CAT).getvalue()[:5000], "failed to read"),
        (b"", "empty"),
        (b"%PDF-1.7", "not a photo"),
    ],
    ids=["bands", "complex", "raw", "cut", "empty", "PDF"],
)
def test_a_refusal_names_its_cause(content, cause, capsys, monkeypatch):
    with pytest.raises(images.Unreadable, match=cause):
        images.load_image(io.BytesIO(content))
    monkeypatch.setattr(widgets, "display", lambda widget: None)
    upload = {"type": "change", "name": "value", "new": ({"name": "x.tif", "content": content},)}
    widgets.upload(print, 4)._notify_observers(upload)
    shown = capsys.readouterr().out
    assert "x.tif: " in shown and cause in shown and "BytesIO" not in shown


def test_reading_photos_does_not_import_tensorflow():
    code = "import sys, utils.images; assert 'tensorflow' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("shape", [(20, 60), (60, 20), (1, 900)])
def test_crop_keeps_the_middle_and_pad_keeps_all(tmp_path, shape):
    pixels = np.full((*shape, 3), 100, "uint8")
    pixels[:, :3] = pixels[:3] = 255
    Image.fromarray(pixels).save(tmp_path / "p.png")
    cropped, padded = (
        images.load_images([tmp_path / "p.png"], 30, fit=fit)[0] for fit in ("crop", "pad")
    )
    assert cropped.min() >= 100 and padded[0, 0].max() == 0
    assert (padded.max(axis=2) > 0).sum() == 30 * max(1, round(30 * min(shape) / max(shape)))
