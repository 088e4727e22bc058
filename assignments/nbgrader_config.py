"""Settings for nbgrader, which reads this file from the course's folder."""

c = get_config()  # noqa: F821

# Seconds for one cell. The default, 30, stops a right solution while it trains on a slow machine.
c.Execute.timeout = 300
