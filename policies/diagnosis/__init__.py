"""Turns all the evidence about one stack into one `Diagnosis`. It starts no process, and prints nothing.

evidence -> changes -> facts -> graph -> judge -> services -> problems -> Diagnosis
"""
