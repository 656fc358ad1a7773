"""Programs with a planted fault in each task definition, in which the benchmark finds the lines."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from policies.model import TASK_DEFINITION, Named, NamedAddress, Resource
from policies.model.resource import SourceLine
from policies.readers.files import path_from


class Plant(NamedTuple):
    task: Resource
    address: NamedAddress
    line: SourceLine


Writer = Callable[[Path, int], list[Plant]]


def _plant(name: str, made_at: SourceLine, line: SourceLine) -> Plant:
    inputs = {"containerDefinitions": json.dumps([{"name": "web", "environment": [{"name": name}]}])}
    task = Resource(TASK_DEFINITION, name, name, inputs).with_program(source=made_at)
    return Plant(task, (Named("web"), "environment", Named(name)), line)


def _write(file: Path, lines: list[str]) -> str:
    file.write_text("\n".join(lines), encoding="utf-8")
    return path_from(Path.cwd(), file.resolve())


def _task_in_typescript(environment: str) -> str:
    containers = f'JSON.stringify([{{ name: "web", environment: {environment} }}])'
    return f'new aws.ecs.TaskDefinition("app", {{ containerDefinitions: {containers} }});'


def many_modules(project: Path, size: int) -> list[Plant]:
    """The program imports that many files. Twenty of them each have the variable of one task."""
    filler = [f"export const value{line} = compute({line}); // a comment" for line in range(60)]
    modules = [
        _write(project / f"module{number}.ts", [f'export const entry = {{ name: "NAME_{number}" }};', *filler])
        for number in range(size)
    ]
    imports = [f'import * as module{number} from "./module{number}";' for number in range(size)]
    tasks = [_task_in_typescript(f"[module{number}.entry]") for number in range(20)]
    index = _write(project / "index.ts", [*imports, *tasks])
    return [
        _plant(f"NAME_{number}", SourceLine(index, size + number + 1), SourceLine(modules[number], 1))
        for number in range(20)
    ]


def written_out(project: Path, size: int) -> list[Plant]:
    """Each task has a variable of its own name, in a list on the line above it."""
    lines = []
    for number in range(size):
        lines.append(f'const list{number} = [{{ name: "NAME_{number}", value: process.env.UNSET }}];')
        lines.append(_task_in_typescript(f"list{number}"))
    file = _write(project / "index.ts", lines)
    return [
        _plant(f"NAME_{number}", SourceLine(file, 2 * number + 2), SourceLine(file, 2 * number + 1))
        for number in range(size)
    ]


def one_name(project: Path, size: int) -> list[Plant]:
    """Each task has a variable of the same name, in a list that is assigned anew above it."""
    assignment = 'variables = [{"name": "FLAG", "value": os.getenv("UNSET")}]'
    task = 'TaskDefinition("app", container_definitions=json.dumps([{"name": "web", "environment": variables}]))'
    file = _write(project / "__main__.py", [assignment, task] * size)
    return [_plant("FLAG", SourceLine(file, line + 1), SourceLine(file, line)) for line in range(1, 2 * size, 2)]


def one_loop(project: Path, size: int) -> list[Plant]:
    """One loop makes all the tasks from a table."""
    rows = [f'{{ variables: [{{ name: "NAME_{number}" }}] }},' for number in range(size)]
    loop = f"for (const row of table) {_task_in_typescript('row.variables')}"
    file = _write(project / "index.ts", ["const table = [", *rows, "];", loop])
    return [
        _plant(f"NAME_{number}", SourceLine(file, size + 3), SourceLine(file, number + 2)) for number in range(size)
    ]


SHAPES: dict[str, Writer] = {
    "that are written out in TypeScript": written_out,
    "that share a variable's name in Python": one_name,
    "that one loop makes": one_loop,
}
