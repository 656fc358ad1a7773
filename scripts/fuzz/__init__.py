"""Coverage-guided fuzzing with atheris. What it finds becomes a test in tests/cli/test_fuzz_findings.py."""
