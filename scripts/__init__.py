"""Development tools. Run them from the root of the clone, as `python -m scripts.NAME`."""
