import pytest

from benchmarks.__main__ import row


@pytest.mark.parametrize(
    ("ours", "accurate", "verdict"),
    [
        (5.0, True, "met"),
        (5.1, True, "**missed**"),
        (1.0, False, "**missed**"),
        (1.0, None, "**accuracy unchecked**"),
        (9.0, None, "**missed**"),
    ],
)
def test_a_target_is_met_only_on_both_time_and_accuracy(ours, accurate, verdict):
    assert f"| 2x: {verdict} |" in row("work", [9.0, 10.0, 30.0], [ours], 2, accurate=accurate)
