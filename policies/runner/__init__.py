"""Runs rules under a config: levels, exemptions, crash isolation, edits and messages."""
