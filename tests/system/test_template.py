"""A lesson made from the template passes the checks before a word of it is changed."""

import os
import sys

import outside


def test_a_new_lesson_passes_as_it_is(tmp_path):
    clone = outside.clone(tmp_path / "clone")
    variables = os.environ | {"PYTHONPATH": str(clone)}

    def run(*command, **more):
        return outside.run(sys.executable, "-m", *command, cwd=clone, env=variables | more)

    run("lenet_to_swin.new_lesson", "97_my_topic")
    run("ruff", "check", "."), run("ruff", "format", "--check", ".")
    assert "5 passed" in run("pytest", "tests/notebooks/test_exercises.py", "-k", "97.")
    run("pytest", "tests/notebooks", "-k", "97_my_topic")
    run("pytest", "tests/lenet_to_swin/test_instructor.py", "tests/lenet_to_swin/test_work.py")
    lesson = "notebooks/97_my_topic.ipynb"
    run("pytest", "--nbval-lax", "--nbval-current-env", lesson, COURSE_SETTING="smoke")
