"""TensorFlow's flower photos: five kinds, from Flickr."""

import tarfile
from pathlib import Path

import numpy as np

from utils import cache, data, download, images, paths

NAME = "flower_photos"
URL = f"https://storage.googleapis.com/download.tensorflow.org/example_images/{NAME}.tgz"
SHA256 = "4c54ace7911aaffe13a365c34f650e71dd5bf1be0a58b464e5a7183e3e595d9c"
FOLDERS = ["daisy", "dandelion", "roses", "sunflowers", "tulips"]


def load(setting: str, count: int) -> data.Split:
    """The first `count` photos by name, at 224 pixels, with the classes in turn.

    Prints which data it is.
    """
    if setting == "smoke":
        print("Data: a STAND-IN for the flower photos, made of the sample photos.")
        names = ["astronaut", "cat", "coffee", "rocket"]
        labels = np.arange(count) % len(names)
        return data.Split(np.stack([images.sample(n, 224) for n in names])[labels], labels, names)
    folder = paths.data_folder() / NAME
    if not folder.is_dir():
        folder = cache.entry(NAME, _unpack) / NAME
    split = data.load_split(folder, 224, count)
    if split.class_names != FOLDERS:
        raise ValueError(
            f"{folder} should hold the folders {', '.join(FOLDERS)}, and no others. Copy the data "
            "set again, or move it away to have it downloaded."
        )
    print(f"Data: {NAME} (Flickr, CC BY 2.0), {count} of {len(list(folder.glob('*/*.jpg'))):,}.")
    return split


def _unpack(target: Path) -> None:
    archive = download.fetch(URL, SHA256, f"unpack it in {paths.data_folder()}")
    with tarfile.open(archive) as opened:
        opened.extractall(target, filter="data")
