"""The slow imports that submissions need. It computes nothing: that would not survive a fork."""

from utils import quiet

with quiet.muted():
    import keras  # noqa: F401
    import sklearn.datasets  # noqa: F401

    from utils import plots, weights  # noqa: F401
