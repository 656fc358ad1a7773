"""Coverage-guided fuzzing with atheris. What it finds becomes a test in tests/test_fuzz_findings.py."""
