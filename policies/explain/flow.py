"""Which of the resources that change an input's new value comes from.

A dependency alone does not say: a log group may get a new tag, while a task definition uses only its name.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ..model.opaque import is_readable, leaves
from ..model.resource_types import STACK, about
from ..readers import Document, Step
from ..readers.states import type_in

_SHORTEST_TRACE = 4  # a shorter text stands within another by chance


class Flow:
    def __init__(self, document: Document) -> None:
        explained = (step for step in document.steps if "explain" in about(step.new.type).read_by)
        self.steps = {step.new.urn: step for step in (*explained, *document.other_steps) if step.changes}
        self._parents = document.parents
        self._within: dict[str, list[Step]] = defaultdict(list)
        for urn, step in self.steps.items():
            for component in self.components_around(urn):
                self._within[component].append(step)

    def components_around(self, urn: str) -> Iterator[str]:
        seen = {urn}
        while (urn := self._parents.get(urn, "")) and urn not in seen and type_in(urn) != STACK:
            seen.add(urn)
            yield urn

    def sources(self, step: Step, name: str) -> list[Step]:
        """All that the input depends on. A packaged component, such as awsx's image, stands for its children."""
        found, own = {}, {step.new.urn, *self.components_around(step.new.urn)}
        for urn in step.new.program.dependencies.get(name, ()):
            for source in () if urn in own else [self.steps[urn]] if urn in self.steps else self._within.get(urn, ()):
                found[source.new.urn] = source
        return [found[urn] for urn in sorted(found)]

    def around_ecs(self) -> list[Step]:
        """The ECS resources that change, and all that changes upstream of them."""
        found = {urn: step for urn, step in self.steps.items() if step.new.is_ecs}
        queue = list(found.values())
        for step in queue:
            for source in (each for name in step.new.program.dependencies for each in self.sources(step, name)):
                if source.new.urn not in found:
                    found[source.new.urn] = source
                    queue.append(source)
        return queue

    def behind_unknown(self, step: Step, name: str) -> tuple[str, ...]:
        """The sources that make the input unknown."""
        sources = self.sources(step, name)
        if len(sources) > 1:
            sources = [each for each in sources if each.operation != "update" or _unsettled(each)] or sources
        if len(sources) > 1 and step.before_refresh:
            sent = "\n".join(texts_in(step.before_refresh.inputs.get(name)))
            if used := {each.new.urn for each in sources if _any_in(texts_in(_unsettled(each)), sent)}:
                sources = [each for each in sources if each.new.urn in used or each.operation == "create"]
        return tuple(each.new.urn for each in sources)

    def behind_value(
        self, step: Step, name: str, value: Any, texts_of: Callable[[Step], Iterable[str]]
    ) -> tuple[str, ...]:
        """The sources of which one of `texts_of` stands in the value."""
        text = "\n".join(texts_in(value))
        return tuple(each.new.urn for each in self.sources(step, name) if _any_in(texts_of(each), text))


def texts_in(value: Any) -> Iterator[str]:
    return (leaf.strip() for leaf in leaves(value) if isinstance(leaf, str))


def new_texts(step: Step) -> set[str]:
    """Those that the resource holds after this step, and did not before."""
    before = texts_in([step.old.inputs, step.old.outputs]) if step.old else ()
    return set(texts_in([step.new.inputs, step.planned_outputs])).difference(before)


def _any_in(parts: Iterable[str], text: str) -> bool:
    return any(part in text if len(part) >= _SHORTEST_TRACE else part and part == text for part in parts)


def _unsettled(step: Step) -> list[Any]:
    """The old values of the outputs that are unknown now."""
    outputs = step.old.outputs if step.old else {}
    if step.planned_outputs is not None:
        planned = step.planned_outputs
        return [value for name, value in outputs.items() if name not in planned or not is_readable(planned[name])]
    if step.operation == "update" and step.new.type.startswith("aws:"):  # it keeps its name and its ARN
        return []
    return [value for name, value in outputs.items() if name not in step.new.inputs]
