"""The `lenet-to-swin` command. Heavy imports wait until a subcommand needs them."""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path

from utils import paths

INTERRUPTED = 130  # What a shell reports for a command that Ctrl-C ended.


def main(arguments: list[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    parser = _parser()
    options, extra = parser.parse_known_args(arguments)
    options.extra = extra
    if extra and options.command != "lab":
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    try:
        return options.action(options)
    except (OSError, ValueError) as error:
        print(f"lenet-to-swin: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("lenet-to-swin: interrupted.", file=sys.stderr)
        return INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("lenet-to-swin", description="From LeNet to Swin: the course.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, action, summary in [
        ("lab", _lab, "update, then open work/ in JupyterLab, which gets any further options"),
        ("update", _update, "copy the lessons into work/, or merge the course's changes into them"),
        ("data", _data, "fetch the data sets and weights for offline use"),
        ("cache", _cache, "show the cache's place and size"),
        ("run", _run, "execute notebooks into build/"),
        ("outputs", _run, "the same, then replace each lesson whose run succeeded"),
        ("predict", _predict, "classify photos with an export of lesson 16, into a table"),
        ("compare", _compare, "set two runs of lesson 16 side by side"),
        ("progress", _progress, "check the answers in work/, and say what comes next"),
        ("grade", _grade, "mark a class's submissions. This RUNS the students' code"),
    ]:
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(action=action)
    add = {name: command.add_argument for name, command in commands.choices.items()}
    add["lab"]("--edit", action="store_true", help="open the course's own notebooks instead")
    add["cache"]("--clear", action="store_true", help="empty it")
    add["predict"]("model", type=_path, help="a .keras file, or the quicker .tflite beside it")
    add["predict"]("photos", type=_path, help="a photo, a folder or a zip")
    add["predict"]("-o", "--output", type=_path, help="a .csv file (default: print the table)")
    add["compare"]("exports", type=_path, nargs=2, metavar="EXPORT")
    add["grade"]("submissions", type=_path, help="a folder or a zip")
    options: list[tuple[list[str], Callable[[str], object], object, str]] = [
        (["-o", "--output"], _path, Path("marks"), "a folder for the table and the feedback"),
        (["--source"], _path, paths.ASSIGNMENTS, "the assignments with their solutions"),
        (["--seconds"], _positive, 300, "for one cell"),
        (["--gigabytes"], _positive, 4, "of memory, for one submission"),
        (["--jobs"], int, min(os.cpu_count() or 1, 4), "submissions at a time"),
    ]
    for flags, kind, default, meaning in options:
        add["grade"](*flags, type=kind, default=default, help=f"{meaning} (default: %(default)s)")
    for name in ("run", "outputs"):
        add[name]("notebooks", nargs="*", help="numbers, names or files (default: every lesson)")
        add[name]("--setting", action="append", default=[], help="smoke, cpu or full")
        add[name](
            "-p",
            dest="parameters",
            action="append",
            default=[],
            type=_parameter,
            metavar="NAME=VALUE",
            help="override one of the notebook's parameters (run only)",
        )
    return parser


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _positive(text: str) -> float:
    if not float(text) > 0:
        raise argparse.ArgumentTypeError(f"{text} is not above zero")
    return float(text)


def _parameter(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=VALUE")
    return name, value


def _run(options: argparse.Namespace) -> int:
    from lenet_to_swin import runner
    from utils import lessons, settings

    parameters: dict[str, str] = {}
    for name, value in [*(("setting", given) for given in options.setting), *options.parameters]:
        if parameters.setdefault(name, value) != value:
            raise ValueError(f"{name} is given twice, as {parameters[name]!r} and as {value!r}.")
    setting = parameters.get("setting") or settings.default()
    notebooks = list(dict.fromkeys(map(_notebook, options.notebooks))) or lessons.every()
    if options.command == "run":
        return 0 if runner.run(notebooks, setting, parameters, replace=False) else 1

    if options.parameters:
        raise ValueError("Outputs must come from a notebook's own parameters: edit it, or use run.")
    _require_clone("outputs")
    for notebook in notebooks:
        if notebook not in lessons.every():
            raise ValueError(f"outputs rewrites only the course's lessons. Use run for {notebook}.")
    return 0 if runner.run(notebooks, setting, {}, replace=True) else 1


def _notebook(name: str) -> Path:
    """A path means that very file. A number or a bare name means one of the course's lessons."""
    from utils import lessons

    path = Path(name).expanduser()
    if path.name == name and path.suffix != ".ipynb":
        return lessons.find(name)
    if not path.is_file():
        raise FileNotFoundError(f"No such file: {name}")
    return path.parent.resolve() / path.name


def _require_clone(command: str) -> None:
    if not paths.IN_CHECKOUT:
        raise ValueError(f"{command} changes the course's own notebooks, so it needs a clone.")


def _predict(options: argparse.Namespace) -> int:
    from lenet_to_swin import predict

    predict.predict(options.model, options.photos, options.output)
    return 0


def _compare(options: argparse.Namespace) -> int:
    from lenet_to_swin import compare

    print(compare.compare(*options.exports))
    return 0


def _progress(_: argparse.Namespace) -> int:
    from lenet_to_swin import work
    from lenet_to_swin.grading import progress

    progress.show(work.folder())
    return 0


def _grade(options: argparse.Namespace) -> int:
    from lenet_to_swin.grading import grade, limits

    if options.source != paths.ASSIGNMENTS and not any(options.source.glob("*/*.ipynb")):
        raise ValueError(f"There is no <assignment>/<notebook>.ipynb in {options.source}.")
    bounds = limits.Limits(options.seconds, options.gigabytes)
    folder = grade.grade(options.submissions, options.source, options.output, bounds, options.jobs)
    print(f"The marks are in {folder / 'marks.csv'}, and the feedback in {folder / 'feedback'}.")
    return 0


def _update(_: argparse.Namespace) -> int:
    from lenet_to_swin import work

    return 0 if work.update(work.folder()) else 1


def _lab(options: argparse.Namespace) -> int:
    from lenet_to_swin import lab, work

    if options.edit:
        _require_clone("lab --edit")
        return lab.serve(paths.NOTEBOOKS, options.extra)
    work.update(work.folder())  # A copy that it can't update is no reason not to open the others.
    return lab.serve(work.folder(), options.extra)


def _data(_: argparse.Namespace) -> int:
    from utils import checkpoints, dogs_cats, eurosat, flowers, hub, mnist

    for name in mnist.CLASS_NAMES:
        mnist.load(name, "full", 60_000)
    dogs_cats.folder("full")
    eurosat.load("full", 7000)
    flowers.load("full", 5)
    hub.imagenet_classes()
    hub.siglip_tokenizer()
    hub.weights_file(checkpoints.OLD_RECIPE)
    for name, checkpoint in checkpoints.CHECKPOINTS.items():
        hub.checkpoint(name)
        print(f"Weights: {checkpoint.repo}")
    return 0


def _cache(options: argparse.Namespace) -> int:
    from huggingface_hub.constants import HF_HUB_CACHE

    from utils import cache

    if options.clear:
        cache.clear()
    sizes = cache.sizes()
    print(f"The cache is in {paths.cache_folder()}.")
    for section, size in [*sorted(sizes.items()), ("total", sum(sizes.values()))]:
        print(f"{section:<28}{size / 1e6:10,.1f} MB")
    if options.clear and any(sizes.values()):
        print("What a running notebook uses was kept. Shut it down to clear that too.")
    print(f"Weights are in the Hugging Face cache, {HF_HUB_CACHE}, which --clear doesn't touch.")
    return 0
