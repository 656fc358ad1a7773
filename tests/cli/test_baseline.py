"""`baseline`, narrow exemptions, and config files of version 2."""

import json

import pytest

from policies import testing

from ..helpers import INPUTS, ROOT, env, web
from ..pulumi_files import export, secret, state, values

OLD_FAULTS = env(("A", None), ("B", "1"), ("B", "1"), ("B", "1"))
URN = state({})["urn"]


def stack(variables, name="api", **fields):
    return export(
        state(values(web(environment=variables, **fields)), values(web(environment=env(("B", "1")), **fields)), name)
    )


@pytest.fixture
def baseline(cli):
    def make(files, *args):
        run = cli("baseline", *args, files=files)
        assert run.code == 0, run
        return run.json

    return make


def blocking(cli, content, config, file="s.json"):
    run = cli("check", file, "--config=b", "--format=json", files={file: content, "b": config})
    return run.code, [(each["policy"], each["path"]) for each in run.json["findings"]]


@pytest.mark.parametrize("config", [{}, {"all": "mandatory"}, {"version": 2}, {"env-value-missing": "mandatory"}])
def test_old_faults_pass_in_any_order_and_a_new_one_blocks(cli, baseline, config):
    made = baseline({"s.json": stack(OLD_FAULTS), "c": config}, "s.json", "--config=c")
    assert blocking(cli, stack(OLD_FAULTS), made) == blocking(cli, stack(OLD_FAULTS[::-1]), made) == (0, [])
    assert blocking(cli, stack([*OLD_FAULTS, {"name": "AB"}]), made) == (
        1,
        [("env-value-missing", "environment[4].value")],
    )
    assert blocking(cli, stack(OLD_FAULTS, name="other"), made)[0] == 1
    assert baseline({"s.json": stack(OLD_FAULTS), "c": made}, "s.json", "--config=c") == made


def test_it_keeps_the_config_and_writes_one_narrow_exemption_for_each_place(baseline):
    earlier = {"resource": "old", "reason": "retired"}
    config = {"env-name-duplicate": {"exempt": [earlier], "blockDuringUpdate": False}, "read-back": "disabled"}
    made = baseline({"s.json": stack(OLD_FAULTS), "c": config}, "s.json", "--config=c", "--expires=2999-01-01")
    kept, added = made["env-name-duplicate"].pop("exempt")
    assert (kept, made["read-back"]) == (earlier, "disabled")
    assert made["env-name-duplicate"] == {"blockDuringUpdate": False, "enforcementLevel": "mandatory"}
    assert added.pop("reason").startswith("in the baseline of 20")
    assert added == {
        "resource": URN,
        "container": "web",
        "path": "environment[B]",
        "exact": True,
        "expires": "2999-01-01",
    }


@pytest.mark.parametrize("tasks", [1, 2])
def test_a_file_is_named_from_the_working_folder(cli, baseline, tmp_path, tasks):
    content = [{"family": "a", "containerDefinitions": [web(environment=env(("TOKEN=hunter2", None)))]}] * tasks
    made = baseline({"a/t.json": content}, str(tmp_path / "cli" / "a"))
    assert (str(tmp_path) in json.dumps(made), "hunter2" in json.dumps(made)) == (False, False)
    assert blocking(cli, content, made, "./a/t.json") == (0, [])


@pytest.mark.parametrize("args", [["missing.json"], ["--expires=2027-02-30"], ["--expires=2020-01-01"]])
def test_no_half_of_a_baseline_is_printed(cli, args):
    run = cli("baseline", "s.json", *args, files={"s.json": stack(OLD_FAULTS)})
    assert (run.code, run.out) == (2, "")


@pytest.mark.parametrize(("hidden", "last"), [(5, "a finding there may still block"), (200, "In all, 200 were not")])
def test_what_was_not_checked_is_warned_of_in_a_few_lines(cli, hidden, last):
    tasks = [state({"containerDefinitions": secret(ciphertext="x")}, name=f"t{number}") for number in range(hidden)]
    run = cli("baseline", ".", files={"s.json": stack(OLD_FAULTS), "hidden.json": export(*tasks)})
    assert (run.code, run.err.count("may still block")) == (0, 5)
    assert last in run.err.splitlines()[-1]


def test_what_was_exempted_and_what_is_stale_is_listed(cli, baseline):
    made = baseline({"s.json": stack(OLD_FAULTS), "o.json": stack(OLD_FAULTS, name="unread")}, "s.json", "o.json")
    files = {"s.json": stack(OLD_FAULTS[:2]), "b": made}
    printed = cli("check", "s.json", "--config=b", "--format=json", files=files).json
    assert [(each["policy"], each["reason"][:15]) for each in printed["exempted"]] == [
        ("env-value-missing", "in the baseline")
    ]
    assert [(each["resource"], each["path"], each["expired"]) for each in printed["stale"]] == [
        (URN, "environment[B]", False)
    ]
    hidden = {"s.json": export(state({"containerDefinitions": "[secret]"}))}
    assert cli("check", "s.json", "--config=b", "--format=json", files=hidden).json["stale"] == []


def excepting(*targets, policy="env-value-missing", **more):
    return {
        "version": 2,
        "exceptions": {"E-1": {"reason": "known", "match": [{"policies": [policy], "targets": targets}]}},
        **more,
    }


def test_an_exception_matches_its_policy_and_its_exact_urn(cli):
    faulty = stack(env(("A", None), ("B", "1")))
    quiet = {"policies": {"read-back": "disabled"}}
    assert blocking(cli, faulty, excepting(URN, **quiet)) == (0, [])
    assert blocking(cli, faulty, excepting(URN[:-1] + "*", **quiet))[0] == 1
    assert blocking(cli, faulty, excepting(URN, policy="firelens-user"))[0] == 1


def test_on_mocks_an_exception_excuses_a_finding_but_does_not_hold_a_remediation_back():
    mock = testing.task_definition([web(environment=env(("A", None)))])
    config = json.loads(json.dumps(excepting(mock.urn)))
    assert testing.check(mock, config=config) == []
    assert testing.remediate(mock, config=config | {"policies": {"all": "remediate"}}) == testing.remediate(mock)


@pytest.mark.parametrize(
    ("config", "code", "words"),
    [
        ({"environments": ["org/policy"]}, 0, "`environments` are not read"),
        (excepting(URN, policy="env-value-mising"), 0, "did you mean `env-value-missing`?"),
        ({"version": 2, "all": "mandatory"}, 0, "belongs under `policies`"),
        ({"version": 3}, 2, "its version is 3"),
        ({"exceptions": {}}, 2, 'needs `"version": 2`'),
        (excepting("api"), 2, "whole URNs"),
        ({"version": 2, "exceptions": {"a": {"match": []}}}, 2, "needs a `reason`"),
        ({"version": 2, "policies": {"nope": "advisory"}}, 2, "there is no policy"),
    ],
)
def test_mistakes_in_a_config(cli, config, code, words):
    run = cli("check", "a.json", "--config=c", files={"a.json": [web()], "c": config})
    assert (run.code, words in run.err) == (code, True)


def in_file(*containers, **inputs):
    return {"family": "api", **inputs, "containerDefinitions": containers}


MISSING = in_file(web(environment=env(("A", None))))
BLOCKING_ERRORS = {"registration-errors": "mandatory"}


@pytest.mark.parametrize(
    ("seen", "later"),
    [
        ({"task.json": MISSING}, {"svc/task.json": MISSING}),
        ({"t*.json": MISSING}, {"two.json": MISSING}),
        (
            {"t.json": in_file(web(memoryReservation=100), web(name="b", memoryReservation=100), memory="128")},
            {"t.json": in_file(web(memory=256), memory="128")},
        ),
        (
            {"t.json": in_file(web(environment=env(("A", "1"), ("A", "1"))))},
            {"t.json": in_file(web(environment=env(("A", "1"), ("A", "2"))))},
        ),
        ({"t.json": in_file(web(environment={}))}, {"t.json": in_file(web(environment=env(("A", 1))))}),
    ],
    ids=["same name", "glob", "the task's own input", "conflict", "below the path"],
)
def test_a_baseline_covers_only_what_it_saw(cli, baseline, seen, later):
    made = baseline({**seen, "c": BLOCKING_ERRORS}, *seen, "--config=c")
    codes = [blocking(cli, content, made, file)[0] for file, content in (*seen.items(), *later.items())]
    assert codes == [0, 1]


def test_a_baseline_of_a_conflict_covers_it_and_a_mere_repeat(cli, baseline):
    conflict, repeat = (in_file(web(environment=env(("A", "1"), ("A", value)))) for value in "21")
    made = baseline({"s.json": conflict}, "s.json")
    assert blocking(cli, conflict, made) == blocking(cli, repeat, made) == (0, [])


def elsewhere(content, old, new):
    return json.loads(json.dumps(content).replace(old, new))


@pytest.mark.parametrize(
    ("flags", "old", "new", "code"),
    [
        ((), ":dev::", ":review-7::", 1),
        (("--all-stacks",), ":dev::", ":review-7::", 0),
        (("--all-stacks",), "::shop::", "::other::", 1),
        (("--all-stacks",), '::api"', '::api2"', 1),
        (("--all-stacks",), '\\"A\\"', '\\"AB\\"', 1),
    ],
)
def test_all_stacks_ignores_only_the_stacks_part_of_the_urn(cli, baseline, flags, old, new, code):
    made = baseline({"s.json": stack(OLD_FAULTS)}, "s.json", *flags)
    assert blocking(cli, elsewhere(stack(OLD_FAULTS), old, new), made)[0] == code


def test_all_stacks_writes_each_exemption_once(baseline):
    files = {"a.json": stack(OLD_FAULTS), "b.json": elsewhere(stack(OLD_FAULTS), ":dev::", ":prod::")}
    exact = baseline(files, "a.json")["env-value-missing"]["exempt"]
    made = baseline(files, "a.json", "b.json", "--all-stacks")["env-value-missing"]["exempt"]
    assert made == [each | {"anyStack": True} for each in exact]


def test_any_stack_in_a_glob(cli):
    exemption = {"resource": "urn:pulumi:prod::shop::*::api", "anyStack": True, "reason": "old"}
    assert blocking(cli, stack(env(("A", None))), {"env-value-missing": {"exempt": [exemption]}})[0] == 0


def test_a_baseline_of_the_second_release_keeps_its_meaning(cli):
    folder, stack_file = ROOT / "tests" / "data" / "configs-2", str(INPUTS / "export-faulty.json")
    codes = [
        cli("check", stack_file, f"--config={folder / name}.json").code for name in ("audit", "enforce", "baseline")
    ]
    assert codes == [0, 1, 0]
    by_name = {"env-value-missing": {"exempt": [{"resource": "task.json", "path": "environment", "reason": "old"}]}}
    assert blocking(cli, MISSING, by_name, "svc/task.json") == (0, [])


@pytest.mark.parametrize("folder", ["configs-3", "configs-4"])
def test_an_exact_baseline_of_a_release_keeps_its_meaning(cli, folder):
    config = ROOT / "tests" / "data" / folder / "baseline.json"
    run = cli("check", str(INPUTS / "export-faulty.json"), f"--config={config}", "--format=json")
    assert (run.code, bool(run.json["exempted"]), run.json["stale"]) == (0, True, [])


@pytest.mark.parametrize(
    "line",
    (ROOT / "tests/data/verdicts/formats/configs-refused.jsonl").read_bytes().splitlines(),
    ids=lambda line: json.loads(line)["why"],
)
def test_what_pulumi_refuses_is_refused(cli, line):
    run = cli("check", "a", "--config=c", files={"a": [web()], "c": json.loads(line)["config"]})
    assert (run.code, "c is not a valid config: " in run.err) == (2, True)


def test_an_exemption_that_names_a_variable_by_its_index_is_told_to_use_the_name(cli):
    exempt = [{"resource": "task.json", "path": "environment[0].value", "reason": "copied from the finding"}]
    files = {"task.json": [web(environment=env(("FLAG", None)))], "c.json": {"env-value-missing": {"exempt": exempt}}}
    assert (
        "Write the variable's name in place of its index"
        in cli("check", "task.json", "--config=c.json", files=files).out
    )
