"""Mark the assignments and the lessons' exercises, for `grade` and `progress`."""
