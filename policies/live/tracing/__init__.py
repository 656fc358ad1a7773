"""Follows a resource's arguments back through the program's source, without running it.

`javascript`, `python` and `data` read a file into the expressions of `syntax`. `tracer` works out which `values` an
expression may have. Each text and each key among those values knows its line. `library` says what
well-known functions return, and `overwrites` which keys another statement may overwrite.
"""
