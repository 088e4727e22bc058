"""The instructor's tools, and the makers of the samples. Run each as `python -m scripts.<name>`."""
