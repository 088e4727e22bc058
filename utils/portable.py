"""Make a model that loads without the course, and on an older Keras."""

import copy
import inspect
from typing import Any

import keras
import numpy as np
from keras import layers


def rebuilt(model: keras.Model, side: int) -> keras.Model:
    """The same function of photos of that `side`, in nothing but Keras's own layers.

    A layer of the course's becomes a small model of the operations that its `call` is written in.
    The weights that it holds itself, such as a ViT's positions, become constants there.
    """
    if side == model.input_shape[1] and all(map(_is_plain, model.layers)):
        return model

    def call(layer: Any, *inputs: Any, **options: Any) -> Any:
        if not isinstance(layer, keras.Layer):  # an operation, such as x[:, 0]
            return type(layer)(**layer.get_config())(*inputs, **options)
        if not _is_kerass(type(layer)):
            return _written_out(layer, *inputs)(*inputs)
        if _is_plain(layer):
            new = layer.from_config(layer.get_config())
            outputs = new(*inputs, **options)
        else:  # Its activation is the course's.
            new = layer.from_config(layer.get_config() | {"activation": None})
            outputs = layer.activation(new(*inputs, **options))
        new.set_weights(layer.get_weights())
        return outputs

    photos = keras.Input((side, side, 3))
    return keras.models.clone_model(model, photos, lambda layer: layer, call)


def _is_kerass(thing: Any) -> bool:
    return thing.__module__.startswith("keras.")


def _is_plain(layer: keras.Layer) -> bool:
    return _is_kerass(type(layer)) and _is_kerass(getattr(layer, "activation", layers.Layer))


def _written_out(layer: keras.Layer, x: keras.KerasTensor) -> keras.Model:
    frozen = copy.copy(layer)
    own = {name: value for name, value in vars(layer).items() if isinstance(value, keras.Variable)}
    vars(frozen).update({name: np.array(value) for name, value in own.items()})
    inputs = keras.Input(x.shape[1:])
    return keras.Model(inputs, frozen.call(inputs), name=layer.name)


def without_unused_options(entry: dict[str, Any]) -> dict[str, Any]:
    """For `json.loads` of a saved config: drop a layer's options that are off, as by default.

    An older Keras refuses an option that it doesn't know, and a new option starts out off.
    """
    if entry.get("module") in ("keras.layers", "keras.initializers"):
        kind = getattr(getattr(keras, entry["module"].partition(".")[2]), entry["class_name"])
        config, options = entry["config"], inspect.signature(kind.__init__).parameters.values()
        usual = [o.name for o in options if o.name in config and config[o.name] == o.default]
        off = [name for name in usual if config[name] is None or config[name] is False]
        for name in usual:
            if name in off or name.rpartition("_")[0] in off:  # renorm, and its renorm_momentum
                del config[name]
    return entry
