"""Seeded container definitions for property tests."""

from policies.ecs.shapes import CONTAINERS

NAMES = ["A", "B", "C", "a", "", " ", "\ud800", "\x1b[31m", "<{%reset%}>", "é"]
COMMON = {"name", "image", "environment", "value", "healthCheck", "command", "linuxParameters", "capabilities"}


def any_json(rng, depth=3):
    kind = rng.randrange(8 if depth else 6)
    if kind == 6:
        return [any_json(rng, depth - 1) for _ in range(rng.randrange(3))]
    if kind == 7:
        return {rng.choice([*sorted(COMMON), *NAMES]): any_json(rng, depth - 1) for _ in range(rng.randrange(3))}
    return [None, rng.random() < 0.5, rng.choice([0, -1, 80, 2**31, 10**30]), 1.5, rng.choice(NAMES), ""][kind]


def shaped(rng, shape=CONTAINERS, noise=0.03, string=None, path=()):
    """Follows the schema, but with probability `noise` at each place it does not."""
    if rng.random() < noise:
        return any_json(rng)
    if shape.kind == "object":
        value = {}
        for name, member in shape.fields.items():
            if rng.random() < (0.85 if name in COMMON else 0.15 if len(shape.fields) > 10 else 0.6):
                key = rng.choice([name.upper(), name + "x"]) if rng.random() < noise else name
                value[key] = shaped(rng, member, noise, string, (*path, name))
        return value
    if shape.kind == "array":
        return [shaped(rng, shape.item, noise, string, path) for _ in range(rng.randrange(not path, 4))]
    if shape.kind == "map":
        return {
            rng.choice(NAMES): shaped(rng, shape.item, noise, string, (*path, "*")) for _ in range(rng.randrange(3))
        }
    if shape.kind == "string":
        usual = rng.choice(shape.words or (NAMES if noise else NAMES[:4]))
        return string(path, usual) if string else usual
    return rng.choice([0, 3, 5, 30, 80]) if shape.kind == "integer" else rng.random() < 0.5
