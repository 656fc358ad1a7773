"""Reads a JSON or YAML file into the expressions of `syntax`."""

from ...model.resource import SourceLine
from .javascript import read_json
from .syntax import NOT_UNDERSTOOD, Entry, Expression, ListOf, Literal, MapOf, Spread


def read_data(file: str, text: str) -> Expression:
    if file.endswith(".json"):
        return read_json(text, SourceLine(file, 1))
    import yaml  # late, since most programs need none

    converted: dict[int, Expression] = {}  # an anchor is converted once, however often it is used

    def convert(node: yaml.Node | None) -> Expression:
        if id(node) not in converted:
            converted[id(node)] = convert_anew(node)
        return converted[id(node)]

    def convert_anew(node: yaml.Node | None) -> Expression:
        if isinstance(node, yaml.MappingNode):
            merged = [Spread(convert(value)) for key, value in node.value if key.value == "<<"]
            own = [Entry(convert(key), convert(value)) for key, value in node.value if key.value != "<<"]
            return MapOf([*merged, *own])
        if isinstance(node, yaml.SequenceNode):
            return ListOf([convert(item) for item in node.value])
        if not isinstance(node, yaml.ScalarNode) or not node.tag.endswith((":str", ":int")):
            return NOT_UNDERSTOOD
        line = node.start_mark.line + (2 if node.style == "|" else 1)
        return Literal(node.value, SourceLine(file, line), is_template="${" in node.value)

    try:
        return convert(yaml.compose(text, yaml.SafeLoader))
    except yaml.YAMLError:
        return NOT_UNDERSTOOD
