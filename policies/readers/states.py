"""Reads the state of a resource, as exports and previews both hold it, and the line of the program that makes it."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple
from urllib.parse import unquote

from ..model import TASK_DEFINITION, Deployed, InProgram, Resource
from ..model.opaque import from_pulumi
from ..model.resource import SourceLine, types_in
from ..model.resource_types import STACK
from ..provider.versions import NEWEST, Version, provider_version
from ..rulekit.clock import times_in
from .document import InputError
from .secret_marks import is_secret_setting, secrets_in_state

_MAX_URN = 4096
_POSITION = re.compile(r"project:///([^#]{1,1024})#([1-9]\d{0,8})(?:,\d+)?", re.ASCII)
# Where packages, plugins and language runtimes live.
_LIBRARY = re.compile(
    r"(?:^|/)(?:node_modules|(?:site|dist)-packages|\.?venv|lib/python\d[\d.]*|pkg/mod)/"
    r"|(?:^|/)\.(?:yarn|nuget|m2|gradle|pulumi)/"
    r"|^\.\./(?:.*/)?snapshot/|(?:^|/)(?:pulumi-(?:language|resource)-|node:|file:|<)"
    r"|(?:^|/)(?:ecs_diff_guard|policies)/live/hook/"
)
_AWSX_PLUGIN = re.compile(r"^\.\./(?:.*/)?(?:pulumi-)?awsx(?:/|\.py$)")  # which may be built anywhere
_MAX_ANCESTORS = 8


class _ProviderSettings(NamedTuple):
    version: Any
    ignore_tags: Any
    default_tags_are_secret: bool


class StateReader:
    def __init__(
        self, states: Iterable[dict[str, Any]], version: Version | None, config: Mapping[str, Any] = {}
    ) -> None:
        """The stack's `config` gives the default provider's settings, for a file that leaves that provider out."""
        self._version = version
        self._default_provider = _settings_of(
            {name: config.get(f"aws:{name}") for name in ("ignoreTags", "defaultTags")}
        )
        self._states = {state["urn"]: state for state in states if "urn" in state}
        self._providers = {
            state["urn"]: _settings_of(state.get("inputs") or {})
            for state in self._states.values()
            if type_in(state.get("urn", "")) == "pulumi:providers:aws"
        }

    def resource(self, state: dict[str, Any]) -> Resource:
        if len(state["urn"]) > _MAX_URN:
            raise ValueError("every finding would repeat it")
        provider = (state.get("provider") or "").rpartition("::")[0]  # a reference is the URN and an id
        settings = self._providers.get(provider, self._default_provider)
        sources = dict(state.get("propertyDependencies") or {})
        if (trigger := from_pulumi(state.get("replacementTrigger"))) is not None:
            sources["replacementTrigger"] = state.get("dependencies")
        frames = _frames_of(state, self._states)
        return Resource(
            type=type_in(state["urn"]),
            name=state["urn"].split("::", 3)[3],
            urn=state["urn"],
            inputs={**from_pulumi(state.get("inputs") or {})},
            provider_version=self._version or provider_version(settings.version, provider) or NEWEST,
            written=InProgram(
                ignore_changes=tuple(map(str, state.get("ignoreChanges") or ())),
                dependencies={name: tuple(urns or ()) for name, urns in sources.items()},
                ignore_tags=settings.ignore_tags,
                source=next(iter(frames), None),
                callers=tuple(frames[1:]),
                run_at=read_time_sent(state),
                provider=provider,
                replaced_with=tuple(filter(None, [state.get("deletedWith"), *(state.get("replaceWith") or ())])),
                replacement_trigger=trigger,
                retain_on_delete=state.get("retainOnDelete") is True,
            ),
            deployed=Deployed({**from_pulumi(state.get("outputs") or {})}),
            secrets=secrets_in_state(state, default_tags_are_secret=settings.default_tags_are_secret),
        )


def _settings_of(inputs: Mapping[str, Any]) -> _ProviderSettings:
    return _ProviderSettings(
        version=from_pulumi(inputs.get("version")),
        ignore_tags=from_pulumi(inputs.get("ignoreTags")),
        default_tags_are_secret=is_secret_setting(inputs.get("defaultTags")),
    )


def read_time_sent(state: Mapping[str, Any]) -> float | None:
    """When the resource's inputs were last sent. Those of a task definition cannot be modified, but its tags can."""
    is_immutable = type_in(state["urn"]) == TASK_DEFINITION
    return time_in(state.get("created") if is_immutable else state.get("modified") or state.get("created"))


def time_in(text: str | None) -> float | None:
    return next((at for at in times_in(text or "") if at > 0), None)  # older CLIs give the year 1


def type_in(urn: str) -> str:
    return types_in(urn)[-1]


@contextmanager
def well_formed(file: str, command: str) -> Iterator[None]:
    """Turns the errors of reading a malformed file into one that names it."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError):
        raise InputError(file, f"looks like the output of `{command}`, but is not in its format") from None


def is_a_library(file: str) -> bool:
    return bool(_LIBRARY.search(file))


def _frames_of(state: Mapping[str, Any], states: Mapping[str, Mapping[str, Any]]) -> list[SourceLine]:
    """`states` is by URN. A resource that a library makes is placed at the nearest parent that the user made."""
    for _ in range(_MAX_ANCESTORS):
        source, *trace = (_own_line(frame, state["urn"]) for frame in (state, *(state.get("stackTrace") or ())))
        # A trace may start below the source, in a constructor of the program's own.
        frames = trace[trace.index(source) :] if source and source in trace else [source, *trace]
        if found := list(dict.fromkeys(filter(None, frames))):
            return found
        state = states.get(state.get("parent") or "") or {}
        if not state or types_in(state["urn"])[-1] == STACK:
            break
    return []


def _own_line(frame: Mapping[str, Any], urn: str) -> SourceLine | None:
    if not (match := _POSITION.fullmatch(frame.get("sourcePosition") or "")):
        return None
    file = posixpath.normpath(unquote(match[1]).replace("\\", "/"))
    return (
        None if is_a_library(file) or ("awsx:" in urn and _AWSX_PLUGIN.match(file)) else SourceLine(file, int(match[2]))
    )
