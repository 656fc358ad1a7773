"""Makes a `Document` of what Pulumi printed, with the secrets put back and with the program's lines."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import quote

from ..model import Resource
from ..model.resource import SourceLine
from ..readers import Assumptions, Document, Step, export, preview
from ..readers.files import path_from
from .failures import PULUMI
from .hook.loading import Notes
from .secrets import Json, find_secret_places, unmask


class DocumentReader:
    def __init__(self, project_folder: Path, assumptions: Assumptions) -> None:
        self._assumptions = assumptions
        self._path_from_project = cache(lambda path: path_from(project_folder, Path(path)))
        self._path_from_here = cache(lambda path: path_from(Path.cwd(), project_folder / path))

    def add_frames(self, digest: Json, notes: Notes) -> None:
        """Writes the call stacks that the hook saw into a preview's states.

        Older CLIs keep no call stack, and none keeps the line of an awsx component or of an ES module's source.
        """
        for state in (entry["newState"] for entry in digest["steps"] if entry.get("newState")):
            frames = notes.find_frames(state.get("urn", ""))
            positions = [f"project:///{quote(self._path_from_project(file))}#{line}" for file, line in frames]
            if positions:
                source = (state.get("sourcePosition") or "").partition(",")[0]
                state["sourcePosition"] = source if source in positions else None
                state["stackTrace"] = [{"sourcePosition": each} for each in positions]

    def read_preview(
        self, digest: Json, plans: Mapping[str, Json], decrypted: Mapping[str, Json], started: float
    ) -> Document:
        """Reads a preview that began at `started`. `plans` and `decrypted` are by URN, and may be empty."""
        planned = {urn: plan.get("state") for urn, plan in plans.items() if plan.get("steps") not in (None, ["same"])}
        document = preview.read_digest(PULUMI, unmask(digest, plans, decrypted), self._assumptions, planned)
        secrets = find_secret_places(digest, plans)

        def complete(resource: Resource) -> Resource:
            timed = self._relocate_lines(resource).with_program(run_at=started)
            return replace(timed, secrets=secrets.get(resource.urn, frozenset()))

        def complete_steps(steps: Sequence[Step]) -> list[Step]:
            return [replace(step, new=complete(step.new)) for step in steps]

        return replace(
            document,
            resources=list(map(complete, document.resources)),
            steps=complete_steps(document.steps),
            other_steps=complete_steps(document.other_steps),
        )

    def read_export(self, states: list[Json]) -> Document:
        document = export.read_states(PULUMI, states, self._assumptions)
        return replace(document, resources=list(map(self._relocate_lines, document.resources)))

    def _relocate_lines(self, resource: Resource) -> Resource:
        """Gives the resource's lines paths from the working folder, which need not be the project's."""
        frames = [SourceLine(self._path_from_here(each.file), each.line) for each in resource.program.frames]
        return resource.with_program(source=frames[0], callers=tuple(frames[1:])) if frames else resource
