"""Turns all the evidence about one stack into one `Diagnosis`. It starts no process, and prints nothing.

    facts -> graph -> judge -> fates -> problems -> services -> Diagnosis

`diagnose.py` runs these steps, and `result.py` holds what they make.
"""
