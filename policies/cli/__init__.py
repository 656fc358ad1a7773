"""The command line. `commands/` decides what is said and the exit code, `safe/` hides secrets, `output/` formats.

Nothing here imports Pulumi's SDK.
"""
