"""What a student does between the first cell and the last. `make test-cells` covers every cell."""

import live
import pytest


@pytest.fixture
def kernel(tmp_path):
    with live.started(tmp_path) as running:
        yield running


def with_text(cells, text):
    (number,) = (number for number, cell in enumerate(cells) if text in cell.source)
    return number


def test_an_edited_parameter_counts_as_soon_as_its_cell_has_run(kernel):
    _, parameters, start, *_ = (cell.source for cell in live.cells("01"))
    kernel.run(parameters), kernel.run(start)
    assert kernel.printed("print(cfg.setting, cfg.epochs)") == "smoke 1"
    for edit, expected in [
        ('epochs = {"smoke": 3, "cpu": 4}', "smoke 3"),
        ("epochs = 7", "smoke 7"),
        ('setting, epochs = "cpu", {"cpu": 4}', "cpu 4"),
    ]:
        kernel.run(f"{parameters}\n{edit}")
        assert kernel.printed("print(cfg.setting, cfg.epochs)") == expected


@pytest.mark.parametrize(("lesson", "name"), [("03", "ladder_epochs"), ("07", "block_counts")])
def test_a_number_may_replace_a_dictionary_of_lists(kernel, lesson, name):
    cells = live.cells(lesson)
    training = next(number for number, cell in enumerate(cells) if ".fit(" in cell.source)
    for cell in cells[:training]:
        kernel.run(cell.source)
    kernel.run(f"{name} = 2")
    kernel.run(cells[training].source)
    used = {"03": "print(len(rung_1.epoch))", "07": "print(*plain)"}[lesson]
    assert kernel.printed(used) == "2"


def test_progress_bars_are_seen_and_leave_nothing_in_a_saved_notebook(kernel):
    source = """
import keras, numpy as np
from utils import progress
model = keras.Sequential([keras.layers.Dense(1)])
model.compile("sgd", "mse")
for _ in progress.over(range(2), "trials"):
    model.fit(np.ones((4, 1)), np.ones(4), verbose=0, callbacks=[progress.Bar()])
"""
    seen = []
    outputs = kernel.run(source, on_output=lambda now: seen.append(str(now)))
    assert "trials:" in str(seen) and "training:" in str(seen) and "widget" not in str(seen)
    assert [output.get("data") for output in outputs] == [{}] * 3


def test_fine_tuning_is_kept_only_if_it_ends_and_wins(kernel):
    cells = live.cells("16")
    tuning = cells[with_text(cells, "final = frozen")]
    for cell in cells[: cells.index(tuning)]:
        kernel.run(cell.source)
        kernel.run("backbone_name, image_size, fine_tune_epochs = 'resnet18', 32, 3")
    kernel.run("before, real = frozen.backbone.get_weights(), fitted")
    untouched = "all(map(np.array_equal, before, final.backbone.get_weights()))"

    def force(size):
        """Give the tuned model these logits for the right class."""
        kernel.run(f"""
def fitted(name, backbone, folds):
    found = real(name, backbone, folds)
    return found._replace(head=Head(found.head.model, {size} * np.eye(2)[y[folds == 0]]))
frozen = frozen._replace(vectors=np.random.default_rng(0).normal(size=frozen.vectors.shape))
""")

    force(3)
    assert kernel.printed(tuning.source).endswith("The model is the tuned one.")
    assert kernel.printed(f"print({untouched})") == "False"
    assert kernel.run(tuning.source, stop_after=1) is None
    assert kernel.printed(f"print({untouched})") == "True"
    force(-3)
    assert kernel.printed(tuning.source).endswith("The model is the frozen one.")
