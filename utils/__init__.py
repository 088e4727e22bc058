"""What the course needs but does not teach. It has five jobs.

start a lesson   settings, tuning, lessons
find data        images, dogs_cats, eurosat, flowers, mnist, data, batches, colab, paths, cache
use a model      checkpoints, hub, weights, features, litert, portable, export, classifier
show             plots, diagrams, drawings, recorded, widgets, progress, quiet
check            exercises, metrics, cost, timing
"""

import os

from utils import tuning

# TensorFlow reads these when it starts. A value set by the user wins.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1" if tuning.onednn_suits() else "0")
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")  # Leave room for a second notebook.
