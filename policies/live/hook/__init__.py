"""What `why` loads into a Python or Node.js program, so that it can see inside unknown definitions.

This package is imported in the program's own environment too, so it needs nothing but the `pulumi` that is there.
`node/` is generated from typescript/src by `make generate`.
"""

SETTINGS = "ECS_DIFF_GUARD_HOOK"  # the variable that holds them, as JSON
