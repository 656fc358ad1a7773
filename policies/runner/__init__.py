"""Runs rules under a config: levels, crash isolation, edits and messages."""
