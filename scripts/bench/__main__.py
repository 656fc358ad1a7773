"""`make bench`: paired ratios, measured in one run. Exits 1 if a target is missed."""

import compileall
import gc
import io
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from policies.cli.main import main as run_command
from policies.cli.output import FORMATS
from policies.cli.reports import Asked, DiagnosisReport
from policies.diagnosis.diagnose import diagnose
from policies.diagnosis.evidence import Live
from policies.diagnosis.request import Request
from policies.live.lines import LineFinder
from policies.model import TASK_DEFINITION, Deployed, Resource
from policies.model.addresses import snake_case
from policies.provider.definition import read_containers
from policies.readers import Assumptions
from policies.readers.preview import read_digest
from policies.runner.config import parse_config
from policies.runner.run import run_rules
from standin.aws import stored_task
from standin.stack import Stack
from standin.tools import ROOT, TOOLS, venv_python

from ..bootstrap import ensure, pip_install
from . import growth, programs, workloads

ROUNDS = 5
PREVIEW_ROUNDS = 21  # two runs of one preview can differ by more than its target allows
CFN_LINT = "cfn-lint==1.64.0"
GUARD = [sys.executable, "-m", "policies"]

Work = Callable[[], object]


@dataclass(frozen=True)
class Row:
    work: str
    measured: str
    target: str
    met: bool


def seconds(work: Work, runs: int) -> float:
    start = time.perf_counter()
    for _ in range(runs):
        work()
    return (time.perf_counter() - start) / runs


def ratio(
    title: str, top: Work, bottom: Work, *, at_most: float = float("inf"), bottom_runs: int = 1, rounds: int = ROUNDS
) -> Row:
    """The median of paired ratios, after a warm-up. The two take turns to go first."""
    top(), bottom()
    pairs = []
    for number in range(rounds):
        step = 1 if number % 2 else -1
        pairs.append([seconds(*side) for side in ((top, 1), (bottom, bottom_runs))[::step]][::step])
    ratios = sorted(a / b for a, b in pairs)
    times = " / ".join(f"{median(side):.3g} s" for side in zip(*pairs, strict=True))
    measured = f"**{median(ratios):.2f}** ({ratios[0]:.2f} to {ratios[-1]:.2f}; {times})"
    target = "none" if at_most == float("inf") else f"at most {at_most}"
    return Row(title, measured, target, median(ratios) <= at_most)


def tenfold(title: str, large: Work, small: Work) -> Row:
    """The small side runs ten times, or it would slip between the machine's pauses.

    As in `timeit`, the garbage collector is off: only the large side would pay for all that the benchmark itself holds.
    """
    gc.disable()
    try:
        return ratio(title, large, small, at_most=13, bottom_runs=10)
    finally:
        gc.enable()


def command(*args: str | Path, exit_codes: tuple[int, ...], prints: str) -> float:
    """Returns the peak memory in MB. A run that did not do its work would make any ratio look good."""
    with subprocess.Popen(args, cwd=ROOT, stdout=subprocess.PIPE) as process:
        output = process.stdout.read().decode() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in exit_codes or prints not in output:
        sys.exit(f"Unexpected result of {args}:\n{output[-2000:]}")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def guard(name: str, file: Path) -> float:
    tasks, _ = workloads.EXPORTS[file.stem]
    prints = (
        f"Checked {tasks} task definitions: {tasks // 10} mandatory"
        if name == "check"
        else f"{tasks // 10 - 3} more are replaced on every run"
    )
    return command(*GUARD, name, file, exit_codes=(1,), prints=prints)


def against_cfn_lint(folder: Path) -> Iterator[Row]:
    venv = TOOLS / "cfn-lint"
    ensure("cfn-lint", venv, ["scripts/bench/__main__.py"], lambda: pip_install(venv, CFN_LINT))
    cfn_lint = [venv_python(venv).with_name("cfn-lint"), "--format=json", "--template", folder / "template.json"]
    yield ratio(
        "cfn-lint against `check`, on 500 task definitions of 10 variables",
        lambda: command(*map(str, cfn_lint), exit_codes=tuple(range(0, 16, 2)), prints="["),
        lambda: guard("check", folder / "small.json"),
    )


def many_tasks(folder: Path) -> Iterator[Row]:
    for name in ("check", "explain"):
        large, medium = (partial(guard, name, folder / f"{size}.json") for size in ("large", "medium"))
        yield ratio(f"`{name}` on 5,000 task definitions of 40 variables, against 500", large, medium, at_most=13)
        peak = large()
        yield Row(f"peak memory of `{name}` on those 5,000", f"**{peak:.0f} MB**", "under 300 MB", peak < 300)


def many_variables(_: Path) -> Iterator[Row]:
    def every_policy(variables: int) -> Work:
        inputs = workloads.task_inputs(9, variables)
        task = Resource(TASK_DEFINITION, "app", "app", inputs, deployed=Deployed(stored_task(inputs)))

        def work() -> None:
            for _ in range(5):
                read_containers.cache_clear()
                fired = {result.rule.name for result in run_rules([task], parse_config({}), sys.exit)}
                if "env-value-missing" not in fired:
                    sys.exit("The planted fault was not found.")

        return work

    title = "one definition with 10,000 variables, against 1,000"
    yield tenfold(title, every_policy(10_000), every_policy(1000))


def odd_inputs(folder: Path) -> Iterator[Row]:
    def work(name: str, arguments: growth.Arguments) -> Work:
        def run() -> None:
            read_containers.cache_clear()
            with redirect_stdout(io.StringIO()):
                if run_command(list(map(str, arguments))) != 1:
                    sys.exit(f"The planted fault was not found in {name}.")

        return run

    for title, (workload, size) in growth.CASES.items():
        large, small = (Path(tempfile.mkdtemp(dir=folder)) for _ in range(2))
        yield tenfold(title, work(title, workload(large, size)), work(title, workload(small, size // 10)))


def previews(folder: Path) -> Iterator[Row]:
    stack, empty = Stack(folder / "stack"), folder / "empty"
    stack.initialise()
    stack.write_program(workloads.PROGRAM)
    tasks = _clean_tasks()
    empty.mkdir()
    (empty / "__main__.py").write_text(workloads.EMPTY_PACK, encoding="utf-8")
    runtime = {"name": "python", "options": {"virtualenv": str(ROOT / "venv")}}
    (empty / "PulumiPolicy.yaml").write_text(json.dumps({"runtime": runtime}), encoding="utf-8")
    ours, one_empty_policy = (partial(stack.output, "preview", "--policy-pack", pack) for pack in (ROOT, empty))

    (stack.project / "workload.json").write_text(json.dumps([350, 50, tasks]), encoding="utf-8")
    title = "preview of 350 buckets, 100 listeners and rules, and 50 tasks, against a pack of one empty policy"
    yield ratio(title, ours, one_empty_policy, at_most=1.1, rounds=PREVIEW_ROUNDS)
    (stack.project / "workload.json").write_text(json.dumps([14, 2, tasks[:2]]), encoding="utf-8")
    yield ratio("preview of 20 such resources, against no pack", ours, partial(stack.output, "preview"))


def why(folder: Path) -> Iterator[Row]:
    stack = Stack(folder / "deployed")
    stack.write_program(workloads.PROGRAM)
    (stack.project / "workload.json").write_text(json.dumps([350, 50, _clean_tasks()]), encoding="utf-8")
    stack.up(pack=None)

    def ask(answer: str) -> None:
        said = stack.guard("why").stdout
        if not (said.startswith(f"shop/dev: {answer}") and "Checked 50 task definitions" in said):
            sys.exit(f"Unexpected result of why:\n{said}")

    plain = partial(stack.output, "preview")
    title = "`why` on an unchanged stack of 500 resources, against a plain `pulumi preview`"
    yield ratio(title, partial(ask, "nothing in ECS changes"), plain, at_most=1.1, rounds=PREVIEW_ROUNDS)
    first, *others = _clean_tasks()
    edited = json.dumps([350, 50, [first | {"memory": "4096"}, *others]])
    (stack.project / "workload.json").write_text(edited, encoding="utf-8")
    title = "`why` on that stack with an edit, against a plain `pulumi preview`"
    yield ratio(title, partial(ask, "this run replaces 1"), plain, at_most=2.2, rounds=PREVIEW_ROUNDS // 3)


def roots(_: Path) -> Iterator[Row]:
    def work(digest: dict[str, Any], roots: int) -> Work:
        first, second = (read_digest("preview", digest, Assumptions()) for _ in range(2))

        def run() -> None:
            diagnosis = diagnose(first, Request(parse_config({}), sys.exit), Live(again=second))
            if {len(task.roots) for task in diagnosis.tasks} != {roots}:
                sys.exit("The planted roots were not found.")

        return run

    for shape, graph in growth.GRAPHS.items():
        title = f"finding the roots in {shape} of 5,000 resources, against 500"
        yield tenfold(title, work(*graph(5000)), work(*graph(500)))


def many_services(_: Path) -> Iterator[Row]:
    def work(size: int, output_format: str) -> Work:
        document = read_digest("preview", growth.services_on_one_root(size)[0], Assumptions())

        def run() -> None:
            diagnosis = diagnose(document, Request(parse_config({}), sys.exit), Live(again=document))
            report = DiagnosisReport(diagnoses=[diagnosis], asked=[Asked("shop", "dev", ".", 0)])
            printed = list(FORMATS["why"][output_format](report))
            if not printed or sum(len(service.causes) == 1 for service in diagnosis.services) != size:
                sys.exit("The planted root was not found for each service.")

        return run

    for name in ("text", "markdown", "json"):
        title = f"diagnosing 2,000 services on one root and printing them as {name}, against 200"
        yield tenfold(title, work(2000, name), work(200, name))


def many_globs(_: Path) -> Iterator[Row]:
    def work(size: int) -> Work:
        document = read_digest("preview", growth.faulty_tasks(size), Assumptions())

        def run() -> None:
            re.purge()  # or only the small side would find its patterns compiled
            diagnosis = diagnose(document, Request(parse_config(growth.glob_config(size)), sys.exit), Live())
            if sum(any(cause.exemption for cause in task.differences) for task in diagnosis.tasks) != size // 2:
                sys.exit("The globs did not exempt every other task definition.")

        return run

    yield tenfold("diagnosing 2,000 task definitions with 1,000 globs, against a tenth of each", work(2000), work(200))


def lines(folder: Path) -> Iterator[Row]:
    def work(write: programs.Writer, size: int) -> Work:
        project = Path(tempfile.mkdtemp(dir=folder))
        plants = write(project, size)

        def find() -> None:
            finder = LineFinder(project, [], [plant.task for plant in plants])
            if any(finder.written_at(plant.task, plant.address) != plant.line for plant in plants):
                sys.exit("A planted line was not found.")

        return find

    find = work(programs.many_modules, 500)
    taken = median(seconds(find, 1) for _ in range(ROUNDS))
    title = "finding 20 lines in a program that imports 500 source files"
    yield Row(title, f"**{taken:.2f} s**", "at most 0.5 s", taken <= 0.5)
    yield tenfold("the same if it imports 5,000, against 500", work(programs.many_modules, 5000), find)
    for shape, write in programs.SHAPES.items():
        title = f"finding the lines of 1,000 task definitions {shape}, against 100"
        yield tenfold(title, work(write, 1000), work(write, 100))


def _clean_tasks() -> list[dict[str, Any]]:
    """With the keys of the Python SDK."""
    return [
        {snake_case(key): value for key, value in workloads.task_inputs(10 * number, 10).items()}
        for number in range(50)
    ]


def main() -> int:
    benchmarks = [
        against_cfn_lint,
        many_tasks,
        many_variables,
        odd_inputs,
        roots,
        many_services,
        many_globs,
        lines,
        previews,
        why,
    ]
    chosen = [each for each in benchmarks if each.__name__ in sys.argv[1:]] if sys.argv[1:] else benchmarks
    print(f"Python {platform.python_version()}, {platform.system()} {platform.machine()}, {os.cpu_count()} cores\n")
    compileall.compile_dir(ROOT / "policies", quiet=1)  # as pip does for an installed copy, and did for cfn-lint
    met = True
    with tempfile.TemporaryDirectory() as folder:
        # In another process, because a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, "-m", workloads.__name__, folder], cwd=ROOT, check=True)
        for benchmark in chosen:
            for row in benchmark(Path(folder)):
                print(f"| {row.work} | {row.measured} | {row.target}{'' if row.met else ': MISSED'} |", flush=True)
                met = met and row.met
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
