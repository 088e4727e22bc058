"""Figures and widgets. A moved control swallows errors, so its function is called directly."""

import io
import itertools
import warnings

import numpy as np
import pytest
from IPython.display import SVG
from PIL import Image

from utils import images, lessons, plots, widgets


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr(plots, "display", outputs.append)
    monkeypatch.setattr(widgets, "display", outputs.append)
    return outputs


def test_names_stay_text_and_raise_no_warnings(shown):
    names = ["$\\bad{$ [x]", "แมว", "猫 <b>", "고양이 é"]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        plots.photos(np.zeros((4, 8, 8, 3)), names)
        plots.confusion(np.arange(4), np.arange(4), names)
        plots.predictions(np.zeros((1, 8, 8, 3)), np.eye(4)[:1], names)
        plots.bars({names[0]: 1}, "count")
    for picture in shown[:3]:
        assert isinstance(picture, SVG)
        assert all(name in picture.data for name in [*names[:2], "猫 &lt;b&gt;", names[3]])
    assert shown[3].format == "png"


def test_the_convolution_explorer_at_its_extremes(shown):
    kinds = zip(["vertical edges", "blur", "outline"], ["constant", "edge", "reflect"], strict=True)
    for (kernel, mode), numbers in itertools.product(kinds, [(3, 1, 0), (9, 4, 4)]):
        lessons.load("01").explore_convolution(kernel, *numbers, mode)
    assert len({picture.data for picture in shown}) == 6


def test_every_augmentation_changes_the_cat():
    lesson, cat = lessons.load("03"), images.sample("cat", (100, 150))
    for change, mode in zip(lesson.CHANGES, itertools.cycle(lesson.FILL_MODES)):
        assert np.abs(lesson.augmented_cats(change, 4, 2.0, mode) - cat).mean() > 3
        if "flip" not in change:
            np.testing.assert_allclose(
                lesson.augmented_cats(change, 1, 0.0, mode)[0], cat, atol=0.5
            )


def test_the_last_page_of_feature_maps(shown, rng):
    lessons.load("05").show_maps(images.sample("cat", 32), rng.random((8, 8, 64)), page=11)
    assert shown[0].format == "jpeg"


def test_a_control_calls_its_function(shown):
    calls = []
    widgets.explore(lambda size=2: calls.append(size), size=(1, 5))
    shown[0].children[0].value = 4
    assert calls[-1] == 4


@pytest.mark.parametrize("version", [7, 8])
def test_an_upload_reaches_its_function_in_either_format(shown, version):
    buffer, photos = io.BytesIO(), []
    Image.new("RGB", (5, 9), "red").save(buffer, "PNG")
    button = widgets.upload(photos.append, size=4)
    for content in (b"junk", buffer.getvalue()):
        value = {"a": {"content": content}} if version == 7 else ({"content": memoryview(content)},)
        button._notify_observers({"type": "change", "name": "value", "new": value})
    np.testing.assert_array_equal(photos, np.full((1, 4, 4, 3), (255, 0, 0)))


def test_a_students_own_figure_keeps_its_maths(shown):
    figure, axes = plots.plt.subplots()
    axes.set(yscale="log", title="$x^2$")
    plots.show(figure)
    assert axes.title.get_parse_math() and axes.get_yticklabels()[0].get_parse_math()


def test_alt_text_tells_the_values(shown):
    plots.bars({"a": 0.25, "b": 0.5}, "error", "{:.0%}")
    plots.lines({"net": [[3, 1, 2], [3, 1, 4]]}, "epoch", "loss")
    plots.confusion(np.array([0, 0, 1]), np.array([0, 1, 1]), ["cat", "dog"])
    plots.photos(np.zeros((2, 8, 8, 3)), ["one", "two"], alt="Two squares.")
    assert [picture.metadata["alt"] for picture in shown] == [
        "Bars for error: a 25%; b 50%.",
        "Lines of loss against epoch. net goes from 3 through 1 to 3.",
        "A confusion matrix. Right, on the diagonal: cat 1 of 2; dog 1 of 1.",
        "Two squares. Titles: one; two.",
    ]


def test_many_classes_with_long_names_stay_readable(monkeypatch):
    figures = []
    monkeypatch.setattr(plots, "show", lambda figure, *_: figures.append(figure))
    names = [f"{'a very long name of a class ' * 4}{n}" for n in range(100)]
    plots.confusion(np.array([*range(100), 97]), np.array([*range(100), 42]), names)
    shown = [label.get_text() for label in figures[0].axes[0].get_yticklabels()]
    assert len(shown) == plots.MOST_CLASSES and figures[0].get_figwidth() <= plots.WIDTH
    assert shown[-1].startswith("98. a very") and shown[-1].endswith("97")
    assert shown[-2].endswith("42") and max(map(len, shown)) < 50
