"""Choose where the labels come from: the folders, a table, or the photos' own names."""

import re
import unicodedata
from collections import Counter
from pathlib import Path

from utils.images import layout, names, tables

FOLDERS, NAMES = "folders", "names"
# What cameras and programs call a photo, whatever it shows.
_NO_LABELS = re.compile(
    "img|dsc[nf]?|dcim|pxl|mvimg|gopr|dji|imgp|pict|cimg|wp|screenshot|scan|untitled|whatsapp|"
    "frame|file|download"
)


def read(root: Path, photos: list[Path], others: list[Path], source: str | Path) -> layout.Layout:
    """With no `source`: class folders, or else a table among the `others`, or else the names."""
    if source == NAMES:
        return _from_names(root, photos)
    if source and source != FOLDERS:
        places = (Path(source).expanduser(), root / source)
        if not (table := next(filter(Path.is_file, places), None)):
            raise ValueError(
                f"There is no table of labels at {source}. Give a CSV file, {NAMES!r} or "
                f"{FOLDERS!r}."
            )
        return _from_table(table, root, photos)

    found = layout.read(root, photos)
    classes = {name for _, name in found.places.values()}
    if source or (len(classes) > 1 and not all(map(names.is_plain, classes))):
        return found
    lists = [file for file in others if file.suffix.lower() in tables.SUFFIXES]
    if len(lists) > 1:
        raise ValueError(
            f"There are no class folders, and several tables: "
            f"{layout.listed(file.name for file in lists)}. Set `labels` to the right one."
        )
    if lists:
        return _from_table(lists[0], root, photos)
    named = _from_names(root, photos)
    counts = Counter(name for _, name in named.places.values())
    return named if sum(count > 1 for count in counts.values()) > 1 else found


def _from_table(table: Path, root: Path, photos: list[Path]) -> layout.Layout:
    return _placed(root, tables.read(table, root, photos))


def _from_names(root: Path, photos: list[Path]) -> layout.Layout:
    """The label is what stands before a name's number, or after it: cat.12, Cat (3), 12_cat."""
    found = tables.Labelled({}, {}, {}, ["The labels are from the file names."])
    for file in photos:
        label = re.sub(r"[\W_]*\d+[\W_]*$", "", file.stem)
        if label == file.stem:
            label = re.sub(r"^\d+[\W_]*", "", file.stem)
        words = names.words(label)
        if not words or _NO_LABELS.fullmatch(words[0]) or not _says_something(label):
            found.unlabelled[file] = "its name holds no label, as cat.12.jpg does"
        else:
            found.labels[file] = label
    return _placed(root, found)


def _says_something(label: str) -> bool:
    return bool(names.parse(label).rest) or label.casefold() == "train"


def _placed(root: Path, found: tables.Labelled) -> layout.Layout:
    """A photo's split is the table's, or that of a folder above it. "Cat" and "cat" are one."""
    labels = {file: unicodedata.normalize("NFC", label) for file, label in found.labels.items()}
    counts, spelling = Counter(labels.values()), {}
    for label in sorted(counts, key=lambda label: (counts[label], label)):
        spelling[label.casefold()] = label  # The commonest comes last.
    result = layout.Layout({}, found.unlabelled, found.notes)
    for file, label in labels.items():
        folders = (names.parse(folder) for folder in file.parts[len(root.parts) : -1])
        inside = next((role for role, rest in folders if role and not rest), "train")
        if (split := found.splits.get(file, inside)) == names.SPARE:
            result.unplaced[file] = "its split is none of train, validation and test"
        else:
            result.places[file] = split, spelling[label.casefold()]
    layout.settle_evaluation(result)
    return result
