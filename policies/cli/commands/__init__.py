"""Each command turns its arguments into a report, with its errors and its exit code."""
