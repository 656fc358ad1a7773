"""`PolicyMonitor` on programs whose mocks return only the inputs."""

import json

import pulumi
import pulumi_aws as aws
import pulumi_awsx as awsx
import pytest
from pulumi import Output

from policies.program import DefinitionError, container_definitions, or_placeholder, previewable, stable_containers

from ..helpers import env, web
from ..mocked import register, wait

pytestmark = [
    pytest.mark.filterwarnings("ignore:The program raised"),
    pytest.mark.filterwarnings("ignore:coroutine 'Output.* was never awaited"),  # in the SDK's StackReference
]

UNSET = ("env-value-missing", "environment[1].value")
UNKNOWN_TEXT = ("definition-known", "containerDefinitions")


@pytest.fixture
def start(monitor):
    def run(*, preview, **options):
        made = monitor(**options)
        pulumi.runtime.set_mocks(made.mocks, monitor=made, preview=preview)
        return made

    return run


@pytest.fixture(params=[False, True], ids=["update", "preview"])
def watching(request, start):
    return start(preview=request.param, block=False)


def found(watching):
    return [(finding.policy, finding.path) for finding in watching.findings()]


def queue_url():
    return aws.sqs.Queue("jobs").url


def with_secret(arn, **fields):
    return web(secrets=[{"name": "S", "valueFrom": arn}], **fields)


def role():
    return {"execution_role_arn": aws.iam.Role("run", assume_role_policy="{}").arn}


async def later(value):
    return value


LEFT_OUT = {
    "output": queue_url,
    "secret": lambda: Output.secret(queue_url()),
    "concat": lambda: Output.concat(queue_url(), "/a"),
    "format": lambda: Output.format("{}/{b}", queue_url(), b="b"),
    "callback": lambda: queue_url().apply(lambda url: f"{url}/a"),
    "callback-that-passes-it-on": lambda: queue_url().apply(lambda url: url),
    "callback-that-raises": lambda: queue_url().apply(lambda url: url + "/a"),
    "callback-that-makes-json": lambda: queue_url().apply(lambda url: json.dumps([url])),
    "callback-that-returns-it": lambda: Output.from_input("a").apply(lambda _: queue_url()),
    "index": lambda: Output.all(queue_url(), "a")[0],
    "nested-output": lambda: aws.elasticache.Cluster("cache").cache_nodes[0].address,
    "function": lambda: aws.ssm.get_parameter_output(name="a").arn,
    "function-and-callback": lambda: aws.ssm.get_parameter_output(name="a").apply(lambda result: result.arn),
    "stack-reference": lambda: pulumi.StackReference("other").get_output("url"),
    "or-placeholder": lambda: or_placeholder(queue_url()),
}


@pytest.mark.parametrize("kind", LEFT_OUT)
def test_a_left_out_output_is_no_fault_but_an_unset_value_beside_it_is(watching, kind):
    value = LEFT_OUT[kind]()
    container = with_secret(value, image=value, environment=env(("A", value), ("B", None)))
    register("api", Output.json_dumps([container]), **role())
    assert found(watching) == [UNSET]


@pytest.mark.parametrize(
    "unset",
    [
        lambda: Output.from_input(None),
        lambda: Output.secret(None),
        lambda: Output.from_input(later(None)),
        lambda: Output.from_input({}).apply(lambda settings: settings.get("B")),
        lambda: aws.sqs.Queue("named", name="a").name.apply(lambda _: None),
    ],
)
def test_an_output_that_the_program_left_unset_is_a_fault(watching, unset):
    register("api", Output.json_dumps([web(environment=env(("A", queue_url()), ("B", unset())))]))
    assert found(watching) == [UNSET]


def test_a_left_out_number_is_no_fault(watching):
    port = aws.lb.TargetGroup("web").port
    register("api", Output.json_dumps([web(portMappings=[{"containerPort": port}])]))
    register("mended", container_definitions([web(portMappings=[{"containerPort": port}])]))
    assert found(watching) == []


def test_a_left_out_output_does_not_block(start):
    watching = start(preview=False)
    task = register("api", Output.json_dumps([web(environment=env(("A", queue_url())))]))
    assert json.loads(wait(task.container_definitions.future())) == [web(environment=env(("A", None)))]
    assert found(watching) == []


def test_the_program_still_sees_its_own_error(start):
    watching = start(preview=False)
    task = register("api", Output.json_dumps([web(image=Output.concat(queue_url(), ":v1"))]))
    pulumi.export("url", Output.concat("https://", aws.lb.LoadBalancer("web").dns_name))
    aws.ecs.Service("api", task_definition=task.arn)
    with pytest.raises(TypeError, match="NoneType"):
        wait(task.family.future())
    with pytest.warns(UserWarning, match="raised TypeError on an output that the mocks leave out"):
        assert found(watching) == []


def test_an_error_beside_a_left_out_output_is_raised(watching):
    broken = Output.from_input(0).apply(lambda zero: 1 / zero)
    register("api", Output.json_dumps([web(image=Output.concat(queue_url(), broken))]))
    with pytest.raises(ZeroDivisionError):
        watching.findings()


@pytest.mark.parametrize(
    ("preview", "expected"),
    [(False, [("container-schema", "memory"), ("definition-known", "environment[0].value")]), (True, [UNKNOWN_TEXT])],
)
@pytest.mark.parametrize("dumps", [json.dumps, Output.json_dumps])
def test_the_nulls_of_a_callbacks_text_are_not_checked(start, preview, expected, dumps):
    watching, calls = start(preview=preview, block=False), []

    def encode(values):
        calls.append(values)
        return dumps([web(environment=env(("A", values[0])), memory="128")])

    register("api", Output.all(queue_url(), "a").apply(encode))
    assert found(watching) == expected
    assert calls == ([] if preview else [[None, "a"]])


def test_a_callback_on_known_outputs_is_checked_in_full(watching):
    name = aws.sqs.Queue("jobs", name="jobs").name
    register("api", name.apply(lambda known: json.dumps([web(environment=env(("A", known), ("B", None)))])), **role())
    assert found(watching) == [UNSET]


def test_a_callback_on_placeholders_is_checked_in_full(start):
    watching = start(preview=True, block=False)
    url = or_placeholder(queue_url())
    register("api", url.apply(lambda known: json.dumps([web(environment=env(("A", known), ("B", None)))])))
    register("job", Output.json_dumps(previewable([web(environment=env(("A", queue_url()), ("B", None)))])))
    assert found(watching) == [UNSET, UNSET]


@pytest.mark.parametrize("preview", [False, True])
def test_a_callback_that_makes_one_container_leaves_the_others_checked(start, preview):
    watching = start(preview=preview, block=False)
    made = queue_url().apply(lambda url: web(name="made", environment=env(("A", url))))
    register("api", Output.json_dumps([made, web(environment=env(("A", "a"), ("B", None)))]))
    assert [(finding.policy, finding.container) for finding in watching.findings()] == [
        ("definition-known", "[0]" if preview else "made"),
        ("env-value-missing", "web"),
    ]


def test_the_helpers_text_is_checked(watching):
    container = with_secret(queue_url(), image=queue_url(), environment=env(("A", queue_url()), ("B", None)))
    register("api", container_definitions([container | {"essential": False}]), **role())
    assert found(watching) == [("registration-errors", "essential")]


def test_a_fault_that_the_helper_finds_is_still_raised(watching):
    register("api", container_definitions([web(image=queue_url(), memory=Output.from_input("128"))]))
    with pytest.raises(DefinitionError, match="memory"):
        watching.findings()


def test_other_inputs_are_unknown_too(watching):
    task = register("api", json.dumps([with_secret("arn")]), **role())
    register("no-role", json.dumps([with_secret("arn")]))
    balancer = {"target_group_arn": aws.lb.TargetGroup("web").arn, "container_name": "web", "container_port": 80}
    aws.ecs.Service("api", task_definition=task.arn, cluster=aws.ecs.Cluster("all").arn)
    ported = register("ported", json.dumps([web(portMappings=[{"containerPort": 80}])]))
    aws.ecs.Service(
        "ported", task_definition=ported.arn, load_balancers=[balancer], health_check_grace_period_seconds=9
    )
    assert [(each.resource.rpartition("::")[2], each.path) for each in watching.findings()] == [
        ("no-role", "executionRoleArn")
    ]


def fargate_service(container):
    return awsx.ecs.FargateService("api", task_definition_args={"container": container})


def awsx_container(**fields):
    return {
        "name": "web",
        "image": awsx.ecr.Image("web", repository_url="registry").image_uri,
        "port_mappings": [{"target_group": awsx.lb.ApplicationLoadBalancer("web").default_target_group}],
        "secrets": [{"name": "S", "value_from": queue_url()}],
        "environment": env(("A", queue_url()), ("B", None)),
        **fields,
    }


def test_awsx_arguments_are_checked(watching):
    service = fargate_service(awsx_container())
    assert found(watching) == [UNSET]
    assert watching.findings()[0].resource == wait(service.urn.future())


def test_awsx_argument_classes_are_checked(watching):
    pair = awsx.ecs.TaskDefinitionKeyValuePairArgs
    container = awsx.ecs.TaskDefinitionContainerDefinitionArgs(
        name="web",
        image=Output.concat(queue_url(), ":v1"),
        port_mappings=[awsx.ecs.TaskDefinitionPortMappingArgs(target_group=aws.lb.TargetGroup("web"))],
        environment=[pair(name="A", value=queue_url()), pair(name="B")],
    )
    awsx.ecs.FargateTaskDefinition("api", containers={"web": container})
    assert found(watching) == [UNSET]


def test_an_argument_class_from_a_callback_is_not_checked(start):
    watching = start(preview=False)
    variables = queue_url().apply(lambda url: [awsx.ecs.TaskDefinitionKeyValuePairArgs(name="A", value=url)])
    fargate_service(awsx_container(environment=variables))
    assert found(watching) == [("definition-known", "environment[0].value")]


def test_stable_containers_are_checked(watching):
    fargate_service(stable_containers(awsx_container(essential=False)))
    assert found(watching) == [("registration-errors", "essential")]


def test_a_fault_in_awsx_arguments_blocks(start):
    watching = start(preview=False)
    with pytest.raises(AssertionError, match="env-value-missing"):
        wait(fargate_service(awsx_container()).urn.future())
    assert found(watching) == [UNSET]
