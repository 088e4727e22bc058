"""The three settings, and the start of every notebook."""

import ast
import os
import sys
from collections.abc import Collection, Iterable
from types import SimpleNamespace
from typing import Any

from utils import quiet

SETTINGS = ("smoke", "cpu", "full")


def require_known(kind: str, given: Iterable[str], valid: Collection[str]) -> None:
    """Refuse a name that is not among the valid ones, and list those."""
    for name in given:
        if name not in valid:
            raise ValueError(f"Unknown {kind} {name!r}. Valid ones: {', '.join(valid)}.")


def has_gpu() -> bool:
    """Whether TensorFlow can use a GPU. This imports it, quietly."""
    with quiet.muted():
        import tensorflow as tf

        tf.get_logger().setLevel("ERROR")
        return bool(tf.config.list_physical_devices("GPU"))


def default() -> str:
    """`COURSE_SETTING` if it is set; otherwise "full" with a GPU and "cpu" without."""
    return os.environ.get("COURSE_SETTING") or ("full" if has_gpu() else "cpu")


def resolve(setting: str, parameters: dict[str, Any]) -> SimpleNamespace:
    """Pick each parameter's value: a dict holds one per setting, anything else stands as it is."""
    require_known("setting", [setting], SETTINGS)
    values = dict(parameters)
    for name, value in parameters.items():
        if isinstance(value, dict):
            require_known(f"setting in {name}:", value, SETTINGS)
            values[name] = value[setting]
    return SimpleNamespace(setting=setting, **values)


def start(setting: str | None, **parameters: Any) -> SimpleNamespace:
    """Begin a notebook: check and print its parameters, and set up Keras and the plots."""
    require_known("parameter", _injected_names(), ["setting", *parameters])
    config = resolve(setting or default(), parameters)
    device = "GPU" if has_gpu() else f"CPU, {os.cpu_count()} cores"

    import keras

    from utils import plots, tuning

    tuning.apply()
    keras.utils.set_random_seed(0)
    plots.use_style()
    print(f"Setting: {config.setting} | Device: {device} | Keras {keras.__version__}")
    if parameters:
        print(", ".join(f"{name}={getattr(config, name)!r}" for name in parameters))
    return config


def _injected_names() -> list[str]:
    """The names in the cell that papermill injects. Papermill itself lets a wrong one through."""
    history = getattr(sys.modules["__main__"], "In", [])
    injected = [source for source in history if source.startswith("# Parameters\n")]
    nodes = ast.walk(ast.parse(injected[-1] if injected else ""))
    return [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
