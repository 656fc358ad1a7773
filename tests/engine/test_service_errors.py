"""`service-errors` in a first preview, where every ARN is unknown."""

from .programs import fired, program

PROGRAM = """
import pulumi_awsx
network = dict(subnets=["subnet-1"])
group = aws.lb.TargetGroup("web", port=80, target_type="ip")
api = task("api", [web(portMappings=[dict(containerPort=3000)])], network_mode="awsvpc")
for name, port in (("right", 3000), ("wrong", 80)):
    balancer = dict(target_group_arn=group.arn, container_name="web", container_port=port)
    aws.ecs.Service(name, task_definition=api.arn, network_configuration=network, load_balancers=[balancer])
for name, mapping in (("awsx-right", {}), ("awsx-wrong", dict(container_port=3000, host_port=3000))):
    container = dict(name="web", image="nginx", port_mappings=[dict(target_group=group, **mapping)],
                     log_configuration=dict(log_driver="splunk"))
    pulumi_awsx.ecs.FargateService(name, network_configuration=network, task_definition_args=dict(container=container))
"""


def test_it_fires_in_a_first_preview_and_under_awsx(stack):
    stack.write_program(program(PROGRAM))
    run = stack.preview()
    assert (run.exit_code, fired(run)) == (
        0,
        [(name, "service-errors", "advisory") for name in ("awsx-wrong", "wrong")],
    )
    assert "set the target group's `port`" in run.display


def test_a_refresh_is_read_as_what_is_deployed_and_a_refreshed_preview_is_not(stack, cli):
    stack.write_program(program('task("api", [web(environment=NO_VALUE)])\ntask("same", [web()])'))
    stack.up(pack=None)
    for command, operations in (
        (["refresh", "--preview-only"], [None, None]),
        (["preview", "--refresh"], ["replace", "same"]),
    ):
        run = cli("explain", "in", "--format=json", files={"in": stack.output(*command, "--json")})
        assert (run.code, sorted((each["operation"] for each in run.json["resources"]), key=str)) == (1, operations)
