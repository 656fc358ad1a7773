"""`registration-errors`."""

from dataclasses import replace

import pytest

from policies.jsontext.placeholders import IN_TEMPLATES
from policies.model import InFile, Opaque

from ..helpers import env, found, message, task, web

UNKNOWN = Opaque.UNKNOWN
AWSVPC = {"networkMode": "awsvpc"}
FARGATE = {**AWSVPC, "requiresCompatibilities": ["FARGATE"], "cpu": "256", "memory": "512", "executionRoleArn": "arn"}
NO_ROLE = {**FARGATE, "executionRoleArn": ""}
ROLE = {"executionRoleArn": UNKNOWN}
LOG_OPTIONS = {"awslogs-group": "g", "awslogs-region": "r"}
SECRET = {"name": "A", "valueFrom": "arn"}
FILE = {"type": "s3", "value": "arn:aws:s3:::bucket/a.env"}
ECR = "123456789012.dkr.ecr.us-east-1.amazonaws.com/web"


def db(**fields):
    return web(name="db", **fields)


def after(name, condition="START"):
    return {"dependsOn": [{"containerName": name, "condition": condition}]}


def ports(*mappings):
    return {"portMappings": mappings}


def logs(driver="awslogs", **fields):
    return {"logConfiguration": {"logDriver": driver, **fields}}


def health(**fields):
    return {"healthCheck": {"command": ["CMD", "true"], "interval": 30, "timeout": 5, "retries": 3, **fields}}


def router(user="0", **options):
    return db(user=user, firelensConfiguration={"type": "fluentbit", "options": options})


def linux(**fields):
    return {"linuxParameters": fields}


def adding(capability):
    return linux(capabilities={"add": [capability], "drop": []})


FIRELENS = web(**logs("awsfirelens"))
FROM_S3 = {"config-file-type": "s3", "config-file-value": "arn:aws:s3:::bucket/a.conf"}
PREFIXED = logs(options={**LOG_OPTIONS, "awslogs-stream-prefix": "p"})
PROXY = {"containerName": "web", "properties": {"ProxyIngressPort": "15000", "EgressIgnoredIPs": ""}}
RANGE = {"containerPortRange": "10-20"}

REFUSED = [
    (task(web(name="a.b")), "name"),
    (task(web(), web()), "name"),
    (task(web(), family="a b"), "family"),
    (task(web(image="nginx ")), "image"),
    (task(web(image="<account-id>.example.com/web")), "image"),
    (task(web(), taskRoleArn="${ROLE}"), "taskRoleArn"),
    (task(web(), volumes=[{"name": "/data"}]), "volumes[0].name"),
    (task(web(), volumes=[{"name": "data", "hostPath": " "}]), "volumes[0].hostPath"),
    (task(*(web(name=f"c{number}") for number in range(11))), "containerDefinitions"),
    (task(web(environment=env(("A", "é" * 33_000)))), "containerDefinitions"),
    (task(web(**health(interval=4))), "healthCheck.interval"),
    (task(web(**health(timeout=61))), "healthCheck.timeout"),
    (task(web(**health(retries=11))), "healthCheck.retries"),
    (task(web(**health(startPeriod=301))), "healthCheck.startPeriod"),
    (task(web(restartPolicy={"enabled": True, "restartAttemptPeriod": 59})), "restartPolicy.restartAttemptPeriod"),
    (task(web(ulimits=[{"name": "nofile", "softLimit": 2, "hardLimit": 1}])), "ulimits[0].softLimit"),
    (task(web(environmentFiles=[FILE] * 11)), "environmentFiles"),
    (task(web(environmentFiles=[{**FILE, "value": "s3://bucket/a.env"}])), "environmentFiles[0].value"),
    (task(web(essential=False)), "essential"),
    (task(web(**after("missing"))), "dependsOn[0].containerName"),
    (task(web(**after("web"))), "dependsOn[0].containerName"),
    (task(web(**after("db")), db(**after("web"))), "dependsOn[0]"),
    (task(web(**after("db", "HEALTHY")), db()), "dependsOn[0].condition"),
    (task(web(**after("db", "SUCCESS")), db()), "dependsOn[0].condition"),
    (task(web(**after("db", "COMPLETE")), db(essential=True)), "dependsOn[0].condition"),
    (task(web(mountPoints=[{"sourceVolume": "data"}])), "mountPoints[0].sourceVolume"),
    (task(web(volumesFrom=[{"sourceContainer": "db"}])), "volumesFrom[0].sourceContainer"),
    (task(web(), proxyConfiguration={**PROXY, "containerName": "envoy"}, **AWSVPC), "proxyConfiguration.containerName"),
    (task(web(**ports({"hostPort": 80}))), "portMappings[0].containerPort"),
    (task(web(**ports({"containerPort": 80, "hostPort": 81})), networkMode="host"), "portMappings[0].hostPort"),
    (task(*(c(**ports({"containerPort": 80, "hostPort": 80})) for c in (web, db))), "portMappings[0].hostPort"),
    (task(web(**ports(*({"containerPort": port, "name": "a"} for port in (1, 2))))), "portMappings[1].name"),
    (task(web(**ports({**RANGE, "containerPort": 80}))), "portMappings[0].containerPortRange"),
    (task(web(**ports({"containerPortRange": "20-10"}))), "portMappings[0].containerPortRange"),
    (task(web(**ports({"containerPortRange": "20-30"}, RANGE))), "portMappings[0].containerPortRange"),
    (task(web(hostname="web"), **AWSVPC), "hostname"),
    (task(web(links=["db"]), db(), **AWSVPC), "links"),
    (task(web(extraHosts=[{"hostname": "a", "ipAddress": "b"}]), **AWSVPC), "extraHosts"),
    (task(web(dnsServers=["a"]), **AWSVPC), "dnsServers"),
    (task(web(disableNetworking=True), **AWSVPC), "disableNetworking"),
    (task(web(), cpu="lots"), "cpu"),
    (task(web(cpu=128), db(cpu=129), cpu="256"), "cpu"),
    (task(web(memory=None)), "memory"),
    (task(web(memory=513), memory="512"), "memory"),
    (task(web(memoryReservation=129)), "memoryReservation"),
    (task(web(memoryReservation=128), db(memoryReservation=128), memory="255"), "memory"),
    (task(web(), **FARGATE | {"networkMode": None}), "networkMode"),
    (task(web(memory=None), **FARGATE | {"cpu": None, "memory": None}), "cpu"),
    (task(web(), **FARGATE | {"cpu": "300"}), "cpu"),
    (task(web(), **FARGATE | {"memory": "1536"}), "memory"),
    (task(text=UNKNOWN, ignore=["containerDefinitions"], **FARGATE | {"memory": "4096"}), "memory"),
    (task(web(), **FARGATE, ipcMode="task"), "ipcMode"),
    (task(web(), **FARGATE, pidMode="host"), "pidMode"),
    (task(web(), **FARGATE, placementConstraints=[{"type": "memberOf"}]), "placementConstraints"),
    (task(web(), **FARGATE, volumes=[{"name": "a", "hostPath": "/a"}]), "volumes[0].hostPath"),
    (task(web(privileged=True), **FARGATE), "privileged"),
    (task(web(dockerSecurityOptions=["a"]), **FARGATE), "dockerSecurityOptions"),
    (task(web(stopTimeout=121), **FARGATE), "stopTimeout"),
    (task(web(resourceRequirements=[{"type": "GPU", "value": "1"}]), **FARGATE), "resourceRequirements[0]"),
    (task(web(**linux(devices=[{"hostPath": "/a"}])), **FARGATE), "linuxParameters.devices"),
    (task(web(**linux(sharedMemorySize=1)), **FARGATE), "linuxParameters.sharedMemorySize"),
    (task(web(**linux(maxSwap=1)), **FARGATE), "linuxParameters.maxSwap"),
    (task(web(**adding("NET_ADMIN")), **FARGATE), "linuxParameters.capabilities.add[0]"),
    (task(web(**logs("json-file")), **FARGATE), "logConfiguration.logDriver"),
    (task(web(**logs())), "logConfiguration.options"),
    (task(web(**logs(options=LOG_OPTIONS)), **FARGATE), "logConfiguration.options"),
    (task(web(**logs(options={"awslog-group": "g", "awslogs-region": "r"}))), "logConfiguration.options.awslog-group"),
    (task(FIRELENS), "logConfiguration.logDriver"),
    (task(web(), router()), "firelensConfiguration"),
    (task(FIRELENS, router("root")), "user"),
    (
        task(*(web(name=name, portMappings=[{"containerPort": 80}]) for name in "ab"), networkMode="awsvpc"),
        "portMappings[0].containerPort",
    ),
    (
        task(
            *(web(name=name, portMappings=[{"containerPort": 80, "hostPort": 80}]) for name in "ab"),
            networkMode="awsvpc",
        ),
        "portMappings[0].containerPort",
    ),
    (task(FIRELENS, router(**FROM_S3), **FARGATE), "firelensConfiguration.options.config-file-type"),
    (
        task(FIRELENS, router(**FROM_S3 | {"config-file-value": "s3://bucket/a.conf"})),
        "firelensConfiguration.options.config-file-value",
    ),
    (task(web(secrets=[SECRET] * 2), **ROLE), "secrets[1]"),
    (task(web(secrets=[SECRET], environment=env(("A", "1"))), **ROLE), "secrets[0].name"),
    (task(web(secrets=[SECRET])), "executionRoleArn"),
    (task(web(image=ECR), **NO_ROLE), "executionRoleArn"),
    (task(web(image=ECR, secrets=[SECRET], **PREFIXED), **NO_ROLE), "executionRoleArn"),
    (task(web(), **FARGATE | {"cpu": "32768"}), "memory"),
    (
        task(web(), **FARGATE, volumes=[{"name": "a", "dockerVolumeConfiguration": {"scope": "task"}}]),
        "volumes[0].dockerVolumeConfiguration",
    ),
    (task(web(**ports({"containerPortRange": "10-10"}))), "portMappings[0].containerPortRange"),
    (
        task(web(**ports({"containerPort": 1, "hostPort": 1}, {"containerPort": 2, "hostPort": 1, "protocol": "tcp"}))),
        "portMappings[1].hostPort",
    ),
    (task(web(memory=None, memoryReservation=0)), "memory"),
    (task(web(memory=0)), "memory"),
    (task(web(**PREFIXED), **NO_ROLE), "executionRoleArn"),
    (task(web(ulimits=[{"name": "core", "softLimit": 1, "hardLimit": 0}])), "ulimits[0].softLimit"),
    (task(web(**logs(options={**LOG_OPTIONS, "colour": "red"}))), "logConfiguration.options.colour"),
]

ACCEPTED = [
    task(FIRELENS, router("1000:logs")),
    task(
        *(web(name=name, portMappings=[{"containerPort": 53, "protocol": name}]) for name in ("tcp", "udp")),
        networkMode="awsvpc",
    ),
    task(*(web(name=name, portMappings=[{"containerPort": 80}]) for name in "ab"), networkMode="bridge"),
    # Exactly at each limit.
    task(web(cpu=128), db(cpu=128), cpu="256"),
    task(web(memoryReservation=128), db(memoryReservation=128), memory="256"),
    task(*(web(name=f"c{number}") for number in range(10))),
    task(web(environmentFiles=[FILE] * 10, ulimits=[{"name": "nofile", "softLimit": 2, "hardLimit": 2}])),
    task(web(**health(interval=5, timeout=2, retries=10, startPeriod=300))),
    task(web(startTimeout=121, stopTimeout=120, privileged=False, **PREFIXED), **FARGATE, pidMode="task"),
    task(web(stopTimeout=600, privileged=True, image=ECR, hostname="web", **logs("json-file"))),
    task(web(memoryReservation=128), volumes=[{"name": "unused", "hostPath": ""}]),
    task(web(memory=None), db(memory=0), memory="512"),
    task(web(memory=512), db(memory=512), memory="512"),
    task(web(memory=None, memoryReservation=64)),
    task(web(**ports({"containerPort": 80}, {"containerPort": 80})), **AWSVPC),
    task(web(**ports(*({"containerPort": 53, "hostPort": 53, "protocol": word} for word in ("tcp", "udp"))))),
    task(web(**ports({"containerPort": 80, "hostPort": 0}, {"containerPort": 81, "hostPort": 0})), **AWSVPC),
    task(web(**ports(RANGE, {"containerPortRange": "21-30"}, {**RANGE, "protocol": "udp"}))),
    task(
        web(),
        **FARGATE | {"cpu": "1024", "memory": "2048"},
        runtimePlatform={"operatingSystemFamily": "WINDOWS", "cpuArchitecture": "ARM64"},
    ),
    task(web(**health(timeout=60, startPeriod=0), **adding("SYS_PTRACE")), **FARGATE),
    task(web(), **FARGATE | {"cpu": "32768", "memory": "249856"}),
    task(web(), **FARGATE | {"cpu": "65536"}),
    task(web(hostname="", links=[], disableNetworking=False), **FARGATE, ipcMode="", placementConstraints=[]),
    task(web(**after("db", "SUCCESS")), db(essential=False)),
    task(web(**after("db", "HEALTHY")), db(**health())),
    task(web(**logs(options={"awslogs-group": "g"}, secretOptions=[{**SECRET, "name": "awslogs-region"}]))),
    task(FIRELENS, router("0:1337", **FROM_S3)),
    task(web(ulimits=[{"name": "memlock", "softLimit": 5, "hardLimit": -1}])),
    task(text="[" + " " * 70_000 + '{"name": "a", "image": "b", "memory": 8}]'),
    # An unknown sibling counts as present.
    task(web(secrets=[SECRET], image=ECR, **PREFIXED), **FARGATE | ROLE),
    task(web(memory=None, cpu=9999), **FARGATE | {"cpu": UNKNOWN, "memory": UNKNOWN, "networkMode": UNKNOWN}),
    task(web(privileged=True), requiresCompatibilities=[UNKNOWN], family=UNKNOWN),
    task(web(mountPoints=[{"sourceVolume": "data"}]), volumes=UNKNOWN),
    task(web(mountPoints=[{"sourceVolume": "data"}]), volumes=[{"name": UNKNOWN}]),
    # A bare array says nothing of the task.
    replace(
        task(web(memory=None, secrets=[SECRET], mountPoints=[{"sourceVolume": "data"}])), written=InFile("containers")
    ),
]


@pytest.mark.parametrize(("resource", "path"), REFUSED, ids=[path for _, path in REFUSED])
def test_each_refusal_is_one_finding(resource, path):
    assert found(resource, config={"definition-known": "disabled"}) == [("registration-errors", path)]


@pytest.mark.parametrize("resource", ACCEPTED)
def test_what_ecs_accepts_is_not_flagged(resource):
    assert found(resource) == []


@pytest.mark.parametrize(
    "resource",
    [
        task(web(memory="128")),
        task(web(essential="false")),
        task(web(name=" ")),
        task(web(**after("db")), db() | {"name": 1}),
        task(web(**after("db", "HEALTHY")), db(healthCheck="true")),
        task(web(**ports({"containerPort": "80", "hostPort": 81})), **AWSVPC),
        task(web(**logs(options=[]))),
        task(web(**logs("AWSFIRELENS")), router()),
        task({"secrets": [SECRET], **logs("awsfirelens")}),
        task(proxyConfiguration={**PROXY, "containerName": "envoy"}, **AWSVPC),
    ],
)
def test_what_the_schema_reports_is_not_reported_again(resource):
    assert [policy for policy, _ in found(resource)] == ["container-schema"]


def test_a_cycle_is_shown_in_the_direction_of_its_dependencies():
    said = message(task(web(**after("db")), db(**after("cache")), web(name="cache", **after("web"))))
    assert "web -> db -> cache -> web" in said


def test_a_fargate_size_comes_with_the_sizes_that_exist():
    assert "`2048` to `8192`, in steps of 1024" in message(task(web(), **FARGATE | {"cpu": "1024"}))


EFS = "volumes[0].efsVolumeConfiguration"
POINT = {"authorizationConfig": {"accessPointId": "fsap-1"}}
IAM = {"authorizationConfig": {"iam": "ENABLED"}}
DISK = {"ephemeralStorage": {"sizeInGib": 30}}
AT_LAUNCH = {"volumes": [{"name": "data", "configureAtLaunch": True}]}


def efs(**settings):
    return task(web(), volumes=[{"name": "data", "efsVolumeConfiguration": {"fileSystemId": "fs-1", **settings}}])


def on_system(family, cpu, **inputs):
    size = {"cpu": cpu, "memory": "2048", "runtimePlatform": {"operatingSystemFamily": family}}
    return task(web(), **FARGATE | size | inputs)


def proxied(properties):
    return task(web(), proxyConfiguration={**PROXY, "properties": properties}, **AWSVPC)


def mounting(volume):
    return {"mountPoints": [{"sourceVolume": volume, "containerPath": "/data"}]}


def in_file(resource, holds):
    return replace(resource, written=InFile(holds=holds))


# For each path, the tasks that ECS refuses there, and their neighbours on which the rule is silent.
NEIGHBOURS = {
    "healthCheck.timeout": ([task(web(**health(timeout=61)))], [task(web(**health(timeout=60)))]),
    "startTimeout": ([task(web(startTimeout=1))], [task(web(startTimeout=2))]),
    "stopTimeout": ([task(web(stopTimeout=0)), task(web(stopTimeout=1), **FARGATE)], [task(web(stopTimeout=2))]),
    f"{EFS}.rootDirectory": (
        [efs(rootDirectory="/a", **POINT), efs(rootDirectory="/a", authorizationConfig={"accessPointId": UNKNOWN})],
        [
            *(efs(rootDirectory=root, **POINT) for root in ("/", "", None, UNKNOWN)),
            efs(rootDirectory="/a"),
            efs(rootDirectory="/a", authorizationConfig={"accessPointId": ""}),
            efs(rootDirectory="/a", authorizationConfig=UNKNOWN),
        ],
    ),
    f"{EFS}.authorizationConfig.iam": (
        [efs(**IAM), efs(**IAM, transitEncryption="DISABLED")],
        [
            *(efs(**IAM, transitEncryption=value) for value in ("ENABLED", UNKNOWN, Opaque.HIDDEN)),
            efs(authorizationConfig={"iam": "DISABLED"}),
        ],
    ),
    f"{EFS}.transitEncryptionPort": (
        [efs(transitEncryptionPort=2999.0)],
        [
            efs(transitEncryptionPort=2999, transitEncryption="ENABLED"),
            *(efs(transitEncryptionPort=port) for port in (0, UNKNOWN)),
        ],
    ),
    "ephemeralStorage": (
        [task(web(), **DISK, requiresCompatibilities=["EC2"])],
        [
            task(web(), **DISK, **FARGATE),
            task(web(), **DISK, **FARGATE | {"requiresCompatibilities": ["EC2", "FARGATE"]}),
            *(task(web(), **DISK, requiresCompatibilities=types) for types in (None, UNKNOWN, ["EC2", UNKNOWN])),
        ],
    ),
    "cpu": (
        [on_system("WINDOWS_SERVER_2022_CORE", "512")],
        [
            *(on_system("WINDOWS_SERVER_2022_CORE", cpu) for cpu in ("1024", UNKNOWN)),
            *(on_system(family, "512") for family in ("LINUX", UNKNOWN)),
            on_system("WINDOWS_SERVER_2022_CORE", "512", requiresCompatibilities=["EC2"]),
        ],
    ),
    "volumes[0]": (
        [task(web(), **AT_LAUNCH)],
        [
            task(web(), db(**mounting("data")), **AT_LAUNCH),
            task(web(), volumes=[{"name": "data"}]),
            task(text=UNKNOWN, **AT_LAUNCH),
            task(web(**mounting("${VOLUME}")), **AT_LAUNCH).with_placeholders(IN_TEMPLATES),
            in_file(task(web(), **AT_LAUNCH), "fragment"),
        ],
    ),
    "proxyConfiguration": (
        [task(web(), proxyConfiguration=PROXY, networkMode=mode) for mode in ("bridge", None)],
        [
            *(task(web(), proxyConfiguration=PROXY, networkMode=mode) for mode in ("awsvpc", UNKNOWN)),
            in_file(task(web(), proxyConfiguration=PROXY), "fragment"),
            in_file(task(web()), "containers"),
        ],
    ),
    "proxyConfiguration.properties": (
        [proxied({"AppPorts": "80"}), proxied(None)],
        [
            proxied({"ProxyIngressPort": UNKNOWN}),
            proxied(UNKNOWN),
            proxied({"${NAME}": "1"}).with_placeholders(IN_TEMPLATES),
            in_file(proxied(None), "fragment"),
        ],
    ),
}


def refused_paths(resource):
    return [path for policy, path in found(resource) if policy == "registration-errors"]


@pytest.mark.parametrize(("path", "resource"), [(path, each) for path, (bad, _) in NEIGHBOURS.items() for each in bad])
def test_an_observed_refusal(path, resource):
    assert refused_paths(resource) == [path]


@pytest.mark.parametrize("resource", [each for _, good in NEIGHBOURS.values() for each in good])
def test_the_neighbour_of_an_observed_refusal(resource):
    assert refused_paths(resource) == []
