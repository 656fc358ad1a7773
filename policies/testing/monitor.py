"""Runs the policies on what a program registers under `pulumi.runtime.set_mocks`."""

import asyncio
import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import pulumi.runtime
from google.protobuf.json_format import MessageToDict
from pulumi.runtime.config import CONFIG, is_config_secret
from pulumi.runtime.mocks import MockMonitor

from ..model import InProgram, Resource
from ..model.known_secrets import KnownSecrets
from ..model.opaque import from_pulumi, secret_places
from ..model.quoting import make_safe, quoted
from ..model.resource import types_in
from ..model.resource_types import STACK, about
from ..provider.versions import provider_version
from ..runner.mocked import MockedStack
from ..runner.result import ReportedFinding
from .preview import read_settings, reported, warn
from .watching import Watch

_SETTLE_SECONDS = 30
_BLOCKED = "was blocked by ecs-diff-guard"


class PolicyMonitor(MockMonitor):
    """Runs the policies on a mocked program. Pass it as `monitor=` to `pulumi.runtime.set_mocks`.

    As in the engine, a mandatory finding fails the resource's registration, and so the tests that use the resource.
    With `block=False` it only collects. `config` is what a `--policy-pack-config` file holds.

    An output that the mocks leave out is unknown to the policies. The program itself sees what the mocks return.
    """

    def __init__(
        self, mocks: pulumi.runtime.Mocks, *, config: Mapping[str, Any] | None = None, block: bool = True
    ) -> None:
        super().__init__(mocks)
        _ensure_event_loop()
        self._watch = Watch()
        self._settings = read_settings(config)
        self._block = block
        self._stack: dict[str, Resource] = {}
        self._providers: dict[str, dict[str, Any]] = {}
        self._nulls_unchecked: set[str] = set()
        self._errors: list[BaseException] = []

    def make_urn(self, parent: str, type_: str, name: str) -> str:
        """Builds a URN as the engine does. The SDK's mock would keep the stack's type, and drop the grandparents."""
        types = [each for each in (types_in(parent) if parent else ()) if each != STACK]
        return "::".join([f"urn:pulumi:{pulumi.get_stack()}", pulumi.get_project(), "$".join([*types, type_]), name])

    def RegisterResource(self, request: Any) -> Any:
        if request.type == "pulumi:providers:aws":
            inputs = from_pulumi(MessageToDict(request.object))
            self._providers[self.make_urn(request.parent, request.type, request.name)] = {
                "version": inputs.get("version") or request.version,
                "ignoreTags": inputs.get("ignoreTags"),
            }
        if "rules" in about(request.type).read_by:
            resource = self._add(request)
            findings = self._check([resource]) if self._block else []
            if blocking := [found for found in findings if found.level == "mandatory"]:
                lines = (f"[mandatory] {found.policy}: {found.message} Fix: {found.fix}" for found in blocking)
                name = make_safe(quoted(request.name), _secrets_of_config())
                raise AssertionError("\n".join([f"`{name}` {_BLOCKED}:", *lines]))
        return super().RegisterResource(request)  # type: ignore[no-untyped-call]

    def findings(self) -> list[ReportedFinding]:
        """Waits for the whole program, and checks it. Call it from a plain test.

        It raises what any of the program's Outputs raised, unless an output that the mocks left out is to blame.
        """
        self._errors += _settle()
        for request, error in self._watch.take_failed():
            self._add(request)
            self._errors.append(error)
        # A resource whose input raised may have kept others from being made, so the findings would not be all.
        if errors := [error for error in self._errors if _BLOCKED not in str(error)]:
            own = asyncio.get_event_loop().run_until_complete(self._watch.tracer.programs_own(errors))
            if own:
                raise own[0]
            warnings.warn(
                f"The program raised {type(errors[0]).__name__} on an output that the mocks leave out, so a resource "
                "that it makes in an `apply` on that value was not checked. Return the output from the mocks.",
                stacklevel=2,
            )
        return self._check(self._stack[urn] for urn in sorted(self._stack))

    def _check(self, resources: Iterable[Resource]) -> list[ReportedFinding]:
        secrets = _secrets_of_config()
        stack = MockedStack(resources, self._nulls_unchecked, partial(warn, secrets=secrets))
        return reported(stack.check(self._settings), secrets)

    def _add(self, request: Any) -> Resource:
        urn = self.make_urn(request.parent, request.type, request.name)
        traced = self._watch.take_inputs(request)
        if traced.nulls_unchecked:
            self._nulls_unchecked.add(urn)
        default = {"ignoreTags": pulumi.runtime.get_config("aws:ignoreTags")}
        provider = self._providers.get(request.provider.rpartition("::")[0], default)
        registered = MessageToDict(request.object)
        self._stack[urn] = Resource(
            type=request.type,
            name=request.name,
            urn=urn,
            inputs=from_pulumi(registered | traced.inputs),
            provider_version=provider_version(provider.get("version") or request.version, ""),
            written=InProgram(
                ignore_changes=tuple(request.ignoreChanges),
                dependencies={name: tuple(sources.urns) for name, sources in request.propertyDependencies.items()},
                ignore_tags=provider["ignoreTags"],
            ),
            secrets=traced.secrets.union(secret_places(registered)),
        )
        return self._stack[urn]


def _secrets_of_config() -> KnownSecrets:
    """The values whose keys the test named as secret, in `set_all_config` or in PULUMI_CONFIG_SECRET_KEYS."""
    keys = [*filter(is_config_secret, CONFIG.get()), *pulumi.runtime.get_config_secret_keys_env()]
    return KnownSecrets(lambda: map(pulumi.runtime.get_config, keys))


def _ensure_event_loop() -> None:
    """Makes an event loop if there is none. `set_mocks` needs one, and Python 3.14 no longer makes it by default."""
    try:
        asyncio.get_event_loop()
    except RuntimeError:
        asyncio.set_event_loop(asyncio.new_event_loop())


def _serves_transforms(task: "asyncio.Task[Any]") -> bool:
    """Whether a task is the SDK's gRPC server for transforms, which never ends, and which mocks never call."""
    return getattr(task.get_coro(), "__qualname__", "").startswith("AioServer.")


def _settle() -> list[BaseException]:
    """Runs the program to its end, and returns what it raised."""
    loop = asyncio.get_event_loop()
    if loop.is_running():
        raise RuntimeError("Call findings() from a plain test function, not from one under @pulumi.runtime.test.")
    errors = []
    while pending := [task for task in asyncio.all_tasks(loop) if not _serves_transforms(task)]:
        done, _ = loop.run_until_complete(asyncio.wait(pending, timeout=_SETTLE_SECONDS))
        if not done:
            raise TimeoutError(f"The program made no progress for {_SETTLE_SECONDS} seconds.")
        errors += [error for task in done if not task.cancelled() and (error := task.exception())]
    # An earlier test may have run the loop already.
    earlier = getattr(getattr(pulumi.runtime.settings.SETTINGS, "rpc_manager", None), "unhandled_exception", None)
    return [*errors, earlier] if earlier else errors
