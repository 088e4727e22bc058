"""fastai's usual recipe, as a script: `python -m benchmarks.peer_fastai FOLDER EXPORT [MORE]`.

It trains on FOLDER/train and exports; or, given MORE, prints the export's accuracy there.
"""

import sys
from pathlib import Path

from fastai.vision import all as fastai


def train(folder: Path, export: Path) -> None:
    photos = fastai.ImageDataLoaders.from_folder(
        folder, valid="test", item_tfms=fastai.Resize(224), seed=0
    )
    # These are the weights of torchvision's `resnet18`, from the hub that the course uses too.
    learner = fastai.vision_learner(photos, "resnet18.tv_in1k", metrics=fastai.error_rate)
    learner.fine_tune(3)
    learner.export(export)


def accuracy(export: Path, folder: Path) -> float:
    learner, files = fastai.load_learner(export), sorted(folder.glob("*/*.jpg"))
    probabilities, _ = learner.get_preds(dl=learner.dls.test_dl(files))
    said = [learner.dls.vocab[index] for index in probabilities.argmax(1)]
    return sum(name == f.parent.name for name, f in zip(said, files, strict=True)) / len(files)


if __name__ == "__main__":
    folder, export, *more = map(Path, sys.argv[1:])
    if more:
        print(accuracy(export, *more))
    else:
        train(folder, export)
