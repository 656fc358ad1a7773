"""`ecs-diff-guard diff`."""

from ..helpers import web


def causes(run, *fields):
    return [
        tuple(found[field] for field in fields) for entry in run.json["resources"] for found in entry["differences"]
    ]


def test_diff_of_describe_output_and_a_bare_list(cli):
    stored = web(portMappings=[{"containerPort": 80, "hostPort": 80, "protocol": "tcp"}])
    files = {
        "described.json": {"taskDefinition": {"cpu": "256", "networkMode": "awsvpc", "containerDefinitions": [stored]}},
        "stored.json": [stored],
        "sent.json": [web(portMappings=[{"containerPort": 80}])],
        "bad.json": [web(cpu="1")],
    }
    assert cli("diff", "described.json", "sent.json", files=files).code == 0
    run = cli("diff", "stored.json", "sent.json")
    assert run.code == 1
    assert "pass --network-mode awsvpc" in run.out
    assert cli("diff", "stored.json", "sent.json", "--network-mode=awsvpc").code == 0
    run = cli("diff", "bad.json", "sent.json")
    assert run.code == 2
    assert "in OLD, containerDefinitions has a value of the wrong type" in run.out


def test_diff_reads_the_apis_spelling_of_task_fields(cli):
    def described(path, size):
        volumes = [{"name": "a", "host": {}}, {"Name": "b", "Host": {"SourcePath": path}}]
        return {"containerDefinitions": [web()], "volumes": volumes, "ephemeralStorage": {"sizeInGiB": size}}

    run = cli("diff", "--format=json", "a", "b", files={"a": described("/a", 21), "b": described("/b", 22)})
    assert causes(run, "path") == [("ephemeralStorage.sizeInGib",), ("volumes[b].hostPath",)]
