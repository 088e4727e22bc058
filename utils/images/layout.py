"""Read each photo's split and class from the folders above it."""

import itertools
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from utils.images import names

Place = tuple[str, str]  # A photo's split and class.
Below = dict[Path, tuple[str, ...]]  # Each photo's folders, from some level down.

CURE = "Arrange the photos as <class>/photo or as <train, validation or test>/<class>/photo."


class Layout(NamedTuple):
    """The photos that have a class, why each other one has none, and notes for the user."""

    places: dict[Path, Place]
    unplaced: dict[Path, str]
    notes: list[str]


def read(root: Path, photos: list[Path]) -> Layout:
    """Raises ValueError where the folders can be read in more than one way."""
    below = {file: _folders(file.parts[len(root.parts) : -1]) for file in photos}
    layout = Layout({}, {}, [])
    _place(below, None, layout)
    settle_evaluation(layout)
    for file in photos:
        if file not in layout.places:
            layout.unplaced.setdefault(file, "not in a class's folder")
    return layout


def settle_evaluation(layout: Layout) -> None:
    """A split called "eval" is the test, unless there is another."""
    given = {split for split, _ in layout.places.values()}
    for file, (split, name) in layout.places.items():
        if split == names.EVALUATION:
            layout.places[file] = "validation" if "test" in given else "test", name


def _folders(parts: tuple[str, ...]) -> tuple[str, ...]:
    """Without the repeat in `seg_test/seg_test`, and with accents composed, as macOS's aren't."""
    return tuple(
        unicodedata.normalize("NFC", name)
        for above, name in itertools.pairwise(("", *parts))
        if not (name == above and all(names.parse(name)))
    )


def _place(below: Below, split: str | None, layout: Layout) -> None:
    """Place the photos of one folder, which lies in `split` if that is known."""
    folders, in_split = _children(below), bool(split)
    while len(folders) == 1:
        ((name, inside),) = folders.items()
        if not _children(inside):
            break
        folders = _children(inside)  # One folder wraps all the rest.
        in_split |= names.parse(name) == ("train", ())

    roles = _roles(folders)
    if split:  # Inside a split, a folder is a class whatever it is called, unless it holds classes.
        roles = {name: role for name, role in roles.items() if _classes(folders[name])}
        if (
            len(roles) == 1
            and len(folders) > 2
            and not _classes(folders[min(roles)]) & set(folders)
        ):
            roles = {}
    others = {name: inside for name, inside in folders.items() if name not in roles}
    labelled = [name for name in roles if roles[name] != names.SPARE and _classes(folders[name])]
    left_out = [name for name in roles if name not in labelled]
    given = {roles[name] for name in labelled}

    if "train" in given and len(given) > 1:
        left_out, others = [*left_out, *others], {}
    elif "train" in given:
        if others or any(_classes(folders[name]) for name in left_out):
            raise _unclear(labelled[0], folders)
    elif others or labelled:  # The others must be the training classes, as in cat, dog, test/cat.
        unsure = [name for name in left_out if roles[name] == "train"]
        unsure += [name for name in labelled if others and _classes(folders[name]) != set(others)]
        if unsure:
            raise _unclear(unsure[0], folders)

    for name in labelled:
        _place(folders[name], roles[name], layout)
    has_splits = _place_classes(others, split, layout)
    if not in_split or has_splits:
        _check_the_level(others, has_splits, layout)
    for name in left_out:
        why = "lies beside the splits, and is none of them"
        if name in roles and not _classes(folders[name]):
            why = "is named like a split, and has no class folders"
        layout.unplaced.update(dict.fromkeys(folders[name], f"its folder {name!r} {why}"))
        layout.notes.append(f"The folder {name!r} {why}.")


def _place_classes(classes: dict[str, Below], split: str | None, layout: Layout) -> bool:
    """Each class may hold splits of its own, if it does not lie in one. Returns whether any do."""
    has_splits = False
    for name, inside in classes.items():
        for file, role in (
            dict.fromkeys(inside, split) if split else _inner_splits(inside)
        ).items():
            has_splits |= role is not None
            if role == names.SPARE:
                layout.unplaced[file] = "its folder is none of train, validation and test"
            else:
                layout.places[file] = role or "train", name
    return has_splits


def _check_the_level(outer: dict[str, Below], has_splits: bool, layout: Layout) -> None:
    """Folders that all hold the same folders may be splits or sets, whatever they are called.

    A number marks a batch or a date more often than a class; failing that, classes are the many.
    """
    inner = set.intersection(*map(_classes, outer.values())) if len(outer) > 1 else set()
    if len(inner) < 2:
        return
    found = f"Each of {listed(outer)} holds folders called {listed(inner)}."
    if has_splits:
        raise ValueError(f"{found} It is unclear which of them are the classes. {CURE}")
    cure = (
        "If the outer ones are splits, call them train, validation and test; if they are separate "
        "sets, give one of them."
    )

    def likeness(level: Collection[str]) -> tuple[bool, int]:
        return not all(map(names.is_numbered, level)), len(level)

    if likeness(inner) > likeness(outer):
        raise ValueError(
            f"{found} It is unclear which of them are the classes. {cure} If they are the classes, "
            "move them into a folder called train, and give the folder above it."
        )
    layout.notes.append(f"{found} The outer ones were taken for the classes. {cure}")


def _inner_splits(below: Below) -> dict[Path, str | None]:
    """For each photo of a class, the role of the outermost split's folder that it lies in."""
    found: dict[Path, str | None] = dict.fromkeys(below)
    folders = _children(below)
    roles = _roles(folders)
    for name, inside in folders.items():
        found |= dict.fromkeys(inside, roles[name]) if name in roles else _inner_splits(inside)
    return found


def _roles(folders: dict[str, Below]) -> dict[str, str]:
    """Those of some folders, side by side, that are splits; each with its role.

    A name with a split's word makes one if it says nothing else (`test_images`), or if it has a
    counterpart (`seg_train` and `seg_test`). So `test_tube` is a class.
    """
    parsed = {name: names.parse(name) for name in folders}
    marked = {name: role for name, (role, _) in parsed.items() if role}
    inner = {name: _classes(folders[name]) for name in marked}

    def has_counterpart(name: str) -> bool:
        return any(
            marked[other] != marked[name]
            and (
                parsed[other].rest == parsed[name].rest
                or inner[other] & inner[name]
                or len(marked) == len(folders)
            )
            for other in marked
        )

    roles = {n: role for n, role in marked.items() if not parsed[n].rest or has_counterpart(n)}
    if len(roles) == 1 and len(folders) > 1:
        (name,) = roles
        beside = {word for other in folders for word in names.words(other)}
        ordinary = name.lower() == "train" or (name.lower() == "valid" and "invalid" in beside)
        if ordinary and not inner[name]:
            return {}  # A class, beside bus and car.
    return roles


def _children(below: Below) -> dict[str, Below]:
    children: dict[str, Below] = defaultdict(dict)
    for file, parts in below.items():
        if parts:
            children[parts[0]][file] = parts[1:]
    return dict(children)


def _classes(below: Below) -> set[str]:
    """The first name under a folder, on the way to each photo, that could be a class's."""
    folders = _children(below)
    roles = _roles(folders)
    found = {name for name in folders if name not in roles and _is_class(name)}
    return found.union(*(_classes(folders[name]) for name in folders.keys() - found))


def _is_class(name: str) -> bool:
    role, rest = names.parse(name)
    return not (names.is_plain(name) or (role and not rest) or name.lower() == "unknown")


def _unclear(name: str, folders: dict[str, Below]) -> ValueError:
    return ValueError(
        f"It is unclear whether {name!r} is a split or a class, beside "
        f"{listed(folders.keys() - {name})}. {CURE} If it is a class, rename it."
    )


def listed(folders: Iterable[str]) -> str:
    """A few names, for a message."""
    ordered = sorted(folders)
    return ", ".join(map(repr, ordered[:5])) + (
        f" and {len(ordered) - 5} more" * (len(ordered) > 5)
    )
