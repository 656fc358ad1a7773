"""The benchmarks. docs/evidence.md gives their method."""
