"""The command line. `commands/` decide what is said and the exit code; `output/` only formats. No Pulumi here."""
