"""Check that the folders which were taken for classes can be classes."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from utils.images import layout, loading, names
from utils.images.copies import Signature

_SAMPLE = 5  # Photos of a class that are looked at, if they may be masks.


def check(
    found: layout.Layout, photos: dict[Path, Signature], path: str | Path
) -> tuple[list[str], list[str]]:
    """The class names, and notes on odd ones. Raises ValueError if they won't do."""
    present = set(found.places.values())
    classes = sorted({name for _, name in present})
    if len(classes) < 2:
        what = f"only one class, {classes[0]!r}" if classes else "photos, but no class folders"
        raise ValueError(
            " ".join([f"{path} has {what}.", *found.notes])
            + " A classifier needs at least two classes: put each one's photos in a folder named "
            "after it, name them like cat.12.jpg, or give a CSV file of names and labels."
        )
    plain = [name for name in classes if names.is_plain(name)]
    masks = [name for name in classes if plain and names.is_annotation(name)]
    if masks := masks or _masks(found.places, photos):
        raise ValueError(
            f"In {path}, {masks[0]!r} seems to hold masks or labels for the other photos, and not "
            f"a class. Move it out. {layout.CURE} If it is a class, rename it and its files."
        )
    if plain == classes:
        raise ValueError(
            f"The folders {layout.listed(plain)} in {path} are named like parts of a data set, "
            f"and not like classes. {layout.CURE}"
        )
    for split in sorted({split for split, _ in present}):
        if missing := [name for name in classes if (split, name) not in present]:
            raise ValueError(
                f"The classes differ between the splits: {split} lacks {missing}. "
                "Give every split the same class folders, spelt the same way."
            )
    odd = [name for name in classes if name in plain or names.parse(name).role]
    note = f"Taken for a class, in spite of its name: {layout.listed(odd)}. Move out what is none."
    return classes, [note] if odd else []


def _masks(places: dict[Path, layout.Place], photos: dict[Path, Signature]) -> list[str]:
    """The classes of flat drawings, each with the name and size of a photo in another class."""
    members = defaultdict(list)
    for file, (_, name) in places.items():
        if file in photos:
            members[name].append(file)
    samples = {name: files[:: -(-len(files) // _SAMPLE)] for name, files in members.items()}
    # A JPEG is no format for masks, and leaving JPEGs out keeps this off the common path.
    samples = {name: fs for name, fs in samples.items() if not any(photos[f].jpeg for f in fs)}
    partners = defaultdict(list)
    for file in places if samples else ():
        if file in photos:
            partners[names.subject(file.stem), photos[file].area].append(file)

    def is_mask(file: Path) -> bool:
        same = partners[names.subject(file.stem), photos[file].area]
        partner = next((other for other in same if places[other][1] != places[file][1]), None)
        return partner is not None and _flatness(file) > 0.9 and _flatness(partner) < 0.5

    return [
        name
        for name, files in samples.items()
        if all(map(is_mask, files)) and min(map(_flatness, files)) < 1
    ]


def masks_within(places: dict[Path, layout.Place], photos: dict[Path, Signature]) -> set[Path]:
    """Flat drawings among a class's photos, as in `cat/masks/1.png` and `cat/1_mask.png`."""
    marked, subjects = [], set()
    for file in places.keys() & photos.keys():
        name = places[file][1]
        if names.is_annotation(file.stem) or names.is_annotation(file.parent.name):
            marked += [] if names.is_annotation(name) else [file]
        else:
            subjects.add((name, names.subject(file.stem)))
    return {
        file
        for file in marked
        if (places[file][1], names.subject(file.stem)) in subjects and _flatness(file) > 0.9
    }


def _flatness(file: Path) -> float:
    """The share of pixels that equal the next one."""
    pixels = loading.load_image(file).reshape(-1, 3)
    return float(np.mean((pixels == np.roll(pixels, 1, axis=0)).all(axis=1)))
