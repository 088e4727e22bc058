"""The site and the slides, which are made from the committed notebooks. They need a clone."""
