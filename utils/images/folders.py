"""Turn a folder of photos, as people really have them, into classes and splits."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from utils.images import alike, classes, copies, depth, files, formats, layout, sources, splits
from utils.images.names import SPLITS

Places = dict[Path, layout.Place]
Photos = dict[Path, copies.Signature]
Pairs = list[tuple[Path, Path]]


@dataclass(frozen=True)
class Scan:
    """What `scan_folder` found. A label is an index into `class_names`, which is sorted."""

    root: Path
    class_names: list[str]
    train: list[tuple[Path, int]]
    validation: list[tuple[Path, int]]
    test: list[tuple[Path, int]]
    skipped: files.Skipped
    leaks: Pairs = field(default_factory=list)  # A skipped photo, and its like in an earlier split.
    ranges: depth.Ranges = field(default_factory=dict)  # For photos of more than 8 bits.
    notes: list[str] = field(default_factory=list)  # What was assumed or changed, in sentences.
    groups: dict[Path, int] = field(default_factory=dict)  # Look-alikes share a number.
    given: list[str] = field(default_factory=list)  # The splits that the user made.


def scan_folder(
    path: str | Path, ranges: depth.Ranges | None = None, labels: str | Path = ""
) -> Scan:
    """Read classes, and splits if there are any, from a folder or a zip, changing nothing.

    `labels` is "folders", "names" or the path of a CSV file. If empty, it is whichever is there.

    Missing splits are made, class by class and repeatably, with look-alikes on one side. Of photos
    with equal pixels one is kept, or none if their labels differ. Photos of more than 8 bits are
    from now on loaded on one scale: by `ranges`, if given. Raises ValueError, naming the cure, if
    the photos won't do.
    """
    root, photos, skipped, ranges, notes = files.find(path, ranges)
    if not photos:
        example = f" For example, {skipped[0][0].name}: {skipped[0][1]}." if skipped else ""
        raise ValueError(
            f"No photos were found in {path}.{example} Give one folder for each class."
        )

    # A class whose photos are all broken must be reported, not quietly left out.
    kinds, read = Image.registered_extensions(), {*formats.NAMES, "TIFF"}
    broken = [file for file, _ in skipped if kinds.get(file.suffix.lower()) in read]
    found = sources.read(root, [*photos, *broken], [file for file, _ in skipped], labels)
    class_names, odd = classes.check(found, photos, path)
    masks = dict.fromkeys(classes.masks_within(found.places, photos), "the mask of another photo")
    reasons = found.unplaced | masks | dict(skipped)
    places = {file: place for file, place in found.places.items() if file not in masks}
    given = [split for split in SPLITS if any(place[0] == split for place in places.values())]

    usable = {file: photo for file, photo in photos.items() if file in places}
    repeats, leaks = _repeats(usable, places, root)
    distinct = {file: photo for file, photo in usable.items() if file not in repeats}
    groups, crowds = _groups(distinct, places, class_names)
    for group in groups:  # It starts with a photo of its earliest split.
        for file in [file for file in group if places[file][0] != places[group[0]][0]]:
            repeats[file] = f"looks like {group[0].relative_to(root)}, in another split"
            leaks.append((file, group[0]))
    groups = [[file for file in group if file not in repeats] for group in groups]

    missing, emptied = _missing(groups, leaks, places, class_names, given)
    pool = [group for group in groups if places[group[0]][0] == given[0]]
    sides = splits.cut(pool, places, photos, missing)
    indices = {name: label for label, name in enumerate(class_names)}
    result: dict[str, list[tuple[Path, int]]] = {split: [] for split in SPLITS}
    for file in sorted(
        (f for group in groups for f in group), key=lambda f: _order(f, places, photos)
    ):
        result[sides.get(file, places[file][0])].append((file, indices[places[file][1]]))

    notes = [*notes, *found.notes, *odd, *_notes(groups, crowds, leaks, emptied)]
    skipped, leaks = sorted((reasons | repeats).items()), sorted(leaks)
    numbers = {file: number for number, group in enumerate(groups) for file in group}
    train, validation, test = result.values()
    return Scan(
        root, class_names, train, validation, test, skipped, leaks, ranges, notes, numbers, given
    )


def _order(file: Path, places: Places, photos: Photos) -> tuple[int, str, bytes]:
    """By split and class, and then by content, so that no file's name has a say."""
    return SPLITS.index(places[file][0]), places[file][1], photos[file].key


def _repeats(photos: Photos, places: Places, root: Path) -> tuple[dict[Path, str], Pairs]:
    """The copies to leave out, each with its reason; and those that leak between splits."""
    reasons, leaks = {}, []
    for family in copies.equal(photos):
        family.sort(
            key=lambda f: (SPLITS.index(places[f][0]), not photos[f].jpeg, f.parent, f.stem)
        )
        first = family[0]
        rival = next((file for file in family if places[file][1] != places[first][1]), None)
        for file in family:
            if rival:
                other = rival if places[file][1] == places[first][1] else first
                reasons[file] = f"a copy of it has another label: {other.relative_to(root)}"
            elif file != first:
                reasons[file] = f"a copy of {first.relative_to(root)}"
                if places[file] != places[first]:
                    leaks.append((file, first))
    return reasons, leaks


def _groups(photos: Photos, places: Places, names: list[str]) -> tuple[list[list[Path]], set[str]]:
    """The groups of look-alikes, and the classes that have a crowd."""
    if not photos:
        return [], set()
    ordered = sorted(photos, key=lambda file: _order(file, places, photos))
    labels = np.searchsorted(names, [places[file][1] for file in ordered])
    found, crowded = alike.groups(np.array([photos[file].thumbnail for file in ordered]), labels)
    groups = defaultdict(list)
    for file, group in zip(ordered, found.tolist(), strict=True):
        groups[group].append(file)
    return list(groups.values()), {names[label] for label in np.unique(labels[crowded])}


def _missing(
    groups: list[list[Path]], leaks: Pairs, places: Places, names: list[str], given: list[str]
) -> tuple[dict[str, list[str]], set[str]]:
    """The held-out splits that each class needs; and the classes in which leaks emptied one."""
    left = {places[file] for group in groups for file in group}
    emptied = {places[file] for file, _ in leaks} - left
    held = {place for place in left if place[0] != given[0]}
    missing = {name: [s for s in ("test", "validation") if (s, name) not in held] for name in names}
    for name in names:
        for split in given if len(given) > 1 else ():
            if (split, name) not in left and (split, name) not in emptied:
                raise ValueError(
                    f"Class {name!r} has too few photos in {split}: 0, without broken files and "
                    "copies. Add photos, or remove the class."
                )
    return missing, {name for _, name in emptied}


def _notes(
    groups: list[list[Path]], crowds: set[str], leaks: Pairs, emptied: set[str]
) -> list[str]:
    notes = []
    if several := [group for group in groups if len(group) > 1]:
        notes.append(
            f"{sum(map(len, several)):,} photos have look-alikes. Each group of them lies in one "
            f"split. Groups: {len(several):,}; photos in the largest: {max(map(len, several)):,}."
        )
    if crowds:
        notes.append(
            f"Most photos of {layout.listed(crowds)} look alike, as a fixed camera's do, and so "
            "lie in every split. If they are versions of one photo, the test score means nothing."
        )
    if leaks:
        notes.append(
            f"The given split leaks. Held-out photos with a copy or a look-alike in an earlier "
            f"split were left out: {len(leaks):,}."
        )
    if emptied:
        notes.append(
            f"That left a split of {layout.listed(emptied)} empty, so a new one was cut from the "
            "training photos."
        )
    return notes
