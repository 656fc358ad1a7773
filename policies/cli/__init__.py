"""The command line: `check`, `explain` and `diff`. It does not import Pulumi."""
