"""Write a trained classifier, with all that is needed to use it, and the report of its run."""

import io
import itertools
import json
import tempfile
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import keras
import numpy as np
from IPython.display import display

from utils import litert, portable
from utils.images.depth import Ranges

# What a run may leave beside NAME.keras.
LITERT, REPORT, NOTEBOOK = ".tflite", ".report.json", ".report.ipynb"


@dataclass(frozen=True)
class Usage:
    """How photos were prepared for a model, and how to tell that one is unlike them."""

    fit: str = "stretch"
    ranges: Ranges = field(default_factory=dict)
    known: np.ndarray | None = None  # Some training photos' "features", divided by `spread`.
    spread: np.ndarray | None = None
    threshold: float = 0.0  # A photo is unfamiliar if no cosine with those reaches this.


def destination(output: str | Path) -> Path:
    """Check the name of an export, before any time is spent on training."""
    path = Path(output).expanduser()
    if path.suffix != ".keras":
        raise ValueError(
            f"The output must be a file name that ends in .keras, not {str(output)!r}."
        )
    return path


def save(
    model: keras.Model, class_names: list[str], output: str | Path, usage: Usage | None = None
) -> Path:
    """Save a model with `class_names.json` inside it, and return its path.

    No file of an earlier run is replaced: the new one is numbered instead, and a line says so.
    """
    wanted = destination(output)
    wanted.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=wanted.parent) as folder:
        saved, whole = Path(folder, "saved.keras"), Path(folder, "whole.keras")
        model.save(saved)
        with zipfile.ZipFile(saved) as source, zipfile.ZipFile(whole, "w") as archive:
            for name in set(source.namelist()) - {"config.json"}:
                archive.writestr(name, source.read(name))
            config = json.loads(
                source.read("config.json"), object_hook=portable.without_unused_options
            )
            archive.writestr("config.json", json.dumps(config), zipfile.ZIP_DEFLATED)
            _describe(archive, model, class_names, usage or Usage())
        numbered = (wanted.with_stem(f"{wanted.stem}-{n}") for n in itertools.count(2))
        path = next(filter(_is_free, itertools.chain([wanted], numbered)))
        _put_in_place(whole, path)
    if path != wanted:
        print(f"An earlier {wanted.name} was left as it is. This export is {path.name}.")
    return path


def save_litert(
    model: keras.Model, class_names: list[str], saved: Path, usage: Usage, eight_bits: bool
) -> Path:
    """Write a `.tflite` beside a `saved` model. A zip may follow a model there, as LiteRT's do."""
    content = io.BytesIO(litert.convert(with_features(model), eight_bits))
    with zipfile.ZipFile(content, "a") as archive:
        _describe(archive, model, class_names, usage)
    path = saved.with_suffix(LITERT)
    with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as folder:
        Path(folder, "whole").write_bytes(content.getbuffer())
        _put_in_place(Path(folder, "whole"), path)
    return path


def with_features(model: keras.Model) -> keras.Model:
    """The model with a second output: its layer "features"."""
    return keras.Model(model.inputs[0], [model.outputs[0], model.get_layer("features").output])


def save_report(saved: Path, report: Mapping[str, Any]) -> Path:
    """Write a run's facts beside its export, and ask `lenet-to-swin run` to add the notebook."""
    text = json.dumps(report, indent=1, default=np.generic.item)
    saved.with_suffix(REPORT).write_text(text, "utf-8")
    display(
        {"text/plain": f"The report is {saved.with_suffix(REPORT).name}."},
        raw=True,
        metadata={"keep_notebook_as": str(saved.with_suffix(NOTEBOOK))},
    )
    return saved.with_suffix(REPORT)


def _put_in_place(whole: Path, path: Path) -> None:
    path.touch(exist_ok=False)  # Claim the name, in case another kernel chose it too.
    whole.replace(path)  # In one step, so an interrupted export leaves no half-written file.


def _is_free(path: Path) -> bool:
    return not any(path.with_suffix(end).exists() for end in (".keras", LITERT, REPORT, NOTEBOOK))


def _describe(
    archive: zipfile.ZipFile, model: keras.Model, class_names: list[str], usage: Usage
) -> None:
    archive.writestr("class_names.json", json.dumps(class_names))
    facts = {"format": 2, "size": model.input_shape[1], "fit": usage.fit, "ranges": usage.ranges}
    archive.writestr("usage.json", json.dumps(facts | {"threshold": float(usage.threshold)}))
    if usage.known is not None and usage.spread is not None:
        with archive.open("known.npy", "w") as file:  # `spread` is its first row.
            np.save(file, np.vstack([usage.spread, usage.known]).astype("float32"))
