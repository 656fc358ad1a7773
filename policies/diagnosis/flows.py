"""Tells whether a text in one resource was passed on from another.

A dependency names a resource, and not one of its inputs, so equal text in the two is only a guess. It counts as a
flow where programs really pass that input on, and the whole value stands in the other text.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from ..compare.difference import Difference
from ..jsontext.placeholders import PLACEHOLDER
from ..model import Resource
from ..model.opaque import leaves
from ..model.resource_types import IMAGES
from ..readers import Step

_SHORTEST_TRACE = 4  # a shorter text stands within another by chance
_WORD = re.compile(r"[^\W_]+")
_NAME_ENDINGS = ("name", "identifier", "bucket")
_NAMES_AND_VALUES = {"id", "family", "value", "insecureValue", "secretString"}
_IMAGE_TAGS = {"tags", "imageName", "imageTag"}
_LABELS = {"tags", "tagsAll", "labels", "description", "comment"}


def is_a_name(input_name: str) -> bool:
    return input_name.lower().endswith(_NAME_ENDINGS)


def is_passed_on(resource: Resource, input_name: str) -> bool:
    """Whether programs give this input to other resources: a name, a parameter's value or an image's tag."""
    if resource.type in IMAGES:
        return input_name in _IMAGE_TAGS
    return input_name in _NAMES_AND_VALUES or is_a_name(input_name)


def is_a_label(resource: Resource, field: str) -> bool:
    """Whether an input or an output only describes its resource, as tags do. Those never flow."""
    return field in _LABELS and not is_passed_on(resource, field)


def list_offered_texts(step: Step) -> list[str]:
    """The known texts that others can take from a resource: what is passed on, and what the provider computes."""
    resource = step.new
    inputs = [value for name, value in resource.inputs.items() if is_passed_on(resource, name)]
    planned = step.planned_outputs or {}
    computed = [planned[name] for name in planned if name not in resource.inputs and not is_a_label(resource, name)]
    return list_texts([inputs, computed])


def list_newly_offered_texts(step: Step) -> set[str]:
    """The offered texts that the resource did not hold before this step."""
    before = list_texts([step.old.inputs, step.old.outputs]) if step.old else ()
    return set(list_offered_texts(step)).difference(before)


def is_explained_by(change: Difference, offered: Iterable[str]) -> bool:
    """Whether every new word in a changed value belongs to one of the offered texts that stand in it."""
    texts = list_texts(change.new)
    taken = [each for each in offered if stands_in(each, texts)]
    return _split_into_words(texts) <= _split_into_words([*list_texts(change.old), *taken, PLACEHOLDER])


def list_texts(value: Any) -> list[str]:
    return [leaf.strip() for leaf in leaves(value) if isinstance(leaf, str)]


def any_stands_in(values: Iterable[str], texts: Sequence[str]) -> bool:
    return any(stands_in(value, texts) for value in values)


def stands_in(value: str, texts: Sequence[str]) -> bool:
    """Whether the whole value is in one of the texts, and not inside a longer word, as `gold` is in `marigold`."""
    if len(value) < _SHORTEST_TRACE:
        return value != "" and value in texts
    return any(_holds_whole(text, value) for text in texts)


def _holds_whole(text: str, value: str) -> bool:
    start = text.find(value)
    while start >= 0:
        if not (_is_inside_a_word(text, start) or _is_inside_a_word(text, start + len(value))):
            return True
        start = text.find(value, start + 1)
    return False


def _is_inside_a_word(text: str, position: int) -> bool:
    return 0 < position < len(text) and text[position - 1].isalnum() and text[position].isalnum()


def _split_into_words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in _WORD.findall(text)}
