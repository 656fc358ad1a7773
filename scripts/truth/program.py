"""The Pulumi program of the truth test. It builds the services of `services.json`, as they are at the time `STEP`.

That is `first`, `broken` (in between, for services whose tasks fail) or `next`, which `why` is asked about.
"""

import json
import os
import random
import time
import uuid
from functools import cache
from pathlib import Path
from typing import Any

import pulumi
from pulumi import Output, ResourceOptions

STEP = os.environ["STEP"]
IS_NEXT = STEP == "next"
VERSIONS = {"aws": "7.0.0", "awsx": "3.0.0", "docker-build": "0.0.14", "command": "1.0.0"}
ROLE, LOG_GROUP = "aws:iam/role:Role", "aws:cloudwatch/logGroup:LogGroup"
OUTPUTS = ("arn", "name", "family", "version", "versionId", "stdout", "ref")
TIERS = [f"tier{number:02}" for number in range(40)]  # more than the program has runs


def value_of(kind: str) -> str:
    """Returns this run's value of a kind. All but the clock are seven hex digits, like the end of a generated name."""
    values = {"random": uuid.uuid4().hex[:7], "clock": str(time.time_ns() // 10**6)}
    return values.get(kind, "b0b0b0b" if kind == "edited" and IS_NEXT else "a0a0a0a")


@cache
def count_runs() -> int:
    """Returns how often the program has run, this run included."""
    with Path("../runs").open("a", encoding="utf-8") as file:
        file.write(".")
        return file.tell()


def make(type_: str, name: str, inputs: dict[str, Any], **options: Any) -> Any:
    opts = ResourceOptions(version=VERSIONS[type_.partition(":")[0]], **options)
    if type_.startswith("awsx:"):
        return pulumi.ComponentResource(type_, name, {"imageUri": None, **inputs}, opts, remote=True)
    return pulumi.CustomResource(type_, name, dict.fromkeys(OUTPUTS) | inputs, opts)


@cache
def provider(package: str, setting: str, kind: str) -> pulumi.ProviderResource:
    """Returns the provider that has this setting. Services share it, since each provider is a process."""
    value = json.dumps({"tags": {"run": value_of(kind)}}) if setting == "defaultTags" else value_of(kind)
    name = f"{package}-{setting}-{kind}"
    return pulumi.ProviderResource(package, name, {setting: value}, ResourceOptions(version=VERSIONS[package]))


class Builder:
    """Makes the resources of one service. planted.py quotes the lines here that write a root."""

    def __init__(self, spec: dict[str, Any]) -> None:
        self.spec, self.name = spec, spec["name"]
        self.value: Any = value_of(spec["value"])
        self.container: dict[str, Any] = {"name": "web", "image": "nginx", "memory": 128}
        self.variables: list[tuple[str, Any]] = [("MODE", "fast")]
        self.network: dict[str, Any] = {"subnets": ["subnet-a"]}
        self.task: dict[str, Any] = {"family": self.name, "networkMode": "awsvpc"}
        self.service: dict[str, Any] = {"networkConfiguration": self.network, "desiredCount": 1}
        self.task_options: dict[str, Any] = {}
        self.service_options: dict[str, Any] = {}

    def build(self) -> None:
        place, beside, outside = (self.spec[key] for key in ("place", "beside", "outside"))
        self.place_in_ecs(place)
        self.place_in_aws(place)
        self.place_in_an_image(place)
        self.place_twice(place)
        if beside == "new image" and self.container["image"] == "nginx":
            inputs = {"push": True, "buildArgs": {"COMMIT": value_of("edited"), "FOR": self.name}}
            self.container["image"] = self.upstream("docker-build:index:Image", inputs, "image").ref
        if self.spec["secret"]:
            self.variables.append(("TOKEN", Output.secret("hunter2")))
        if beside == "memory" and IS_NEXT:
            self.container["memory"] = 256
        if beside == "fault" or (beside == "fault fixed" and not IS_NEXT):
            self.variables.append(("FLAG", None))
        if beside == "duplicate removed" and not IS_NEXT:
            self.variables.append(("MODE", "slow"))
        if outside == "log group deleted":
            self.variables.append(("LOGS", self.upstream(LOG_GROUP).name))
        if outside == "CI tracked":
            self.task |= {"trackLatest": True}
        if place == "made inside an apply":
            self.run_command().stdout.apply(self.register_with)
        else:
            self.register()

    def add_variable(self, value: Any) -> None:
        self.variables.append(("VALUE", value))

    def run_command(self) -> Any:
        return self.upstream("command:local:Command", {"environment": {"RUN": self.value}})

    def upstream(self, type_: str, inputs: dict[str, Any] | None = None, ending: str = "up", **options: Any) -> Any:
        return make(type_, f"{self.name}-{ending}", inputs or {}, **options)

    def place_in_ecs(self, place: str) -> None:
        is_edited = IS_NEXT and self.spec["value"] == "edited"
        match place:
            case "variable" | "bare family" | "ignored revision":
                self.add_variable(self.value)
                self.service_options = {"ignore_changes": ["taskDefinition"] * (place == "ignored revision")}
            case "task tag" | "task tag, replaceOnChanges":
                self.task["tags"] = {"run": self.value}
                self.task_options = {"replace_on_changes": ["tags"] * (place != "task tag")}
            case "replacementTrigger":
                self.task_options = {"replacement_trigger": self.value}
            case "service tag":
                self.service["tags"] = {"run": self.value}
            case "service trigger" | "service trigger, forced":
                self.service |= {"triggers": {"run": self.value}, "forceNewDeployment": place != "service trigger"}
            case "service count":
                self.service["desiredCount"] = 1 + is_edited
            case "service launch type":
                self.service["launchType"] = "EC2" if is_edited else "FARGATE"
            case "subnets in any order":
                subnets = [f"subnet-{each}" for each in (*"abcde", self.value)]
                self.network["subnets"] = random.sample(subnets, len(subnets))
            case "provider's default tags":
                self.service_options = {"provider": provider("aws", "defaultTags", self.spec["value"])}
            case "tasks that fail":
                self.container["image"] = "nginx" if STEP == "first" else "broken"
            case "import":
                self.service["name"] = self.name
                # Older CLIs import only what has no difference.
                imported = {"import_": self.name, "ignore_changes": ["waitForSteadyState"]}
                self.service_options = {} if IS_NEXT else imported
            case "size in units":
                self.task["cpu"] = "0.25 vCPU"

    def place_in_aws(self, place: str) -> None:
        value, kind = self.value, place.partition(",")[0]
        if place.startswith("role"):
            path = {"role path": value, "role description, edited path": value_of("edited")}.get(place, "ecs")
            inputs = {"path": f"/{path}/", "description": value if kind == "role description" else "a role"}
            ending = f"up-{value}" if place == "role's logical name" else "up"
            self.task["executionRoleArn"] = self.upstream(ROLE, inputs, ending).arn
        elif "log group's" in place:
            inputs = {"name": f"{self.name}-up-{value}"} if place != "log group's class" else {}
            inputs |= {"logGroupClass": "INFREQUENT_ACCESS"} if place.endswith("class") else {}
            self.variables.append(("LOGS", self.upstream(LOG_GROUP, inputs).name))
        elif place == "provider's region":
            group = self.upstream(LOG_GROUP, provider=provider("aws", "region", "edited"))
            self.variables.append(("LOGS", group.name))
        elif place == "deletedWith":
            owner = self.upstream(ROLE, {"name": f"{self.name}-owner", "path": f"/{value}/"}, "owner")
            self.variables.append(("LOGS", self.upstream(LOG_GROUP, deleted_with=owner).name))
        elif place == "security group":
            self.network["securityGroups"] = [
                self.upstream("aws:ec2/securityGroup:SecurityGroup", {"description": value}).id
            ]
        elif kind == "parameter":
            parameter = self.upstream("aws:ssm/parameter:Parameter", {"value": value})
            if place.endswith("start"):
                self.read_at_start(parameter.arn)
            else:
                by_version = parameter.version.apply(lambda number: str(number).removesuffix(".0"))
                self.variables.append(("SETTING", parameter.value if place.endswith("value") else by_version))
        elif kind == "secret":
            secret = self.upstream("aws:secretsmanager/secret:Secret", ending="secret")
            inputs = {"secretId": secret.arn, "secretString": Output.secret(value)}
            version = self.upstream("aws:secretsmanager/secretVersion:SecretVersion", inputs)
            pinned = Output.concat(secret.arn, ":::", version.versionId)
            self.read_at_start({"start": secret.arn, "arn": version.arn, "version": pinned}[place.split()[-1]])

    def read_at_start(self, reference: Any) -> None:
        self.container["secrets"] = [{"name": "PASSWORD", "valueFrom": reference}]
        self.task["executionRoleArn"] = "arn:aws:iam::123456789012:role/shared"

    def place_in_an_image(self, place: str) -> None:
        if "image" not in place:
            return
        repository = f"registry.example.com/{self.name}"
        arguments = {"COMMIT": self.value if "argument" in place else "steady"}
        if place == "awsx image argument":
            inputs = {"repositoryUrl": repository, "context": f"{self.name}/", "args": arguments}
            self.container["image"] = self.upstream("awsx:ecr:Image", inputs).imageUri
            return
        if place == "command before an image":
            arguments = {"COMMIT": self.run_command().stdout}
        if place == "file in an image's context":
            Path(self.name).mkdir(exist_ok=True)
            Path(self.name, "stamp").write_text(self.value, encoding="utf-8")
        image = {
            "tags": [f"{repository}:latest"],
            "push": True,
            "context": {"location": f"{self.name}/"},
            "buildArgs": arguments,
        }
        if place.endswith("token"):
            image["registries"] = [{"address": repository, "password": Output.secret(uuid.uuid4().hex)}]
        options = {"provider": provider("docker-build", "region", "edited")} if place == "image's provider" else {}
        built = self.upstream("docker-build:index:Image", image, "image", **options)
        self.container["image"] = f"{repository}:latest" if place.endswith("by tag") else built.ref

    def place_twice(self, place: str) -> None:
        """Puts the same text into a variable and into a resource that the task uses. It does not flow between them."""
        upstream_value = self.value
        if place.startswith("one value"):
            self.add_variable(self.value)
        elif place.startswith("one text"):
            # The variable is edited once. Whatever the other text is in this run, it stands within the variable.
            separator = "-" if place.endswith("as a word") else "x"
            self.add_variable(separator.join(TIERS) if IS_NEXT else "none")
            upstream_value = TIERS[int(IS_NEXT) if self.spec["value"] == "edited" else count_runs()]
        else:
            return
        if "tag" in place:
            self.variables.append(("LOGS", self.upstream(LOG_GROUP, {"tags": {"tier": upstream_value}}).name))
        else:
            self.variables.append(("ROLE", self.upstream(ROLE, {"description": upstream_value}).arn))

    def by_a_callback(self, value: Any, make_it: Any) -> Any:
        """Applies `make_it` to the value, and notes in a file whether a preview ran it on real values."""

        def callback(known: Any) -> Any:
            if pulumi.runtime.is_dry_run() and "known after up" not in json.dumps(known):
                with Path("../callbacks").open("a", encoding="utf-8") as file:
                    print(self.name, file=file)
            return make_it(known)

        return Output.from_input(value).apply(callback)

    def register_with(self, stdout: str) -> None:
        self.variables.append(("STDOUT", stdout))
        self.register()

    def register(self) -> None:
        """Makes the task definition and the service."""
        text, name = self.spec["text"], self.name + ("-renamed" if IS_NEXT and self.spec["age"] == "renamed" else "")
        variables = [{"name": key} | ({} if value is None else {"value": value}) for key, value in self.variables]
        container = self.container | {"environment": variables}
        if text == "awsx":
            make("awsx:ecs:FargateService", name, self.service | {"taskDefinitionArgs": {"container": container}})
            return
        containers = [container]
        if text == "variables by a callback":  # a second container, so that the first stands beside the callback
            copied = self.by_a_callback(
                [self.container, variables, "x"], lambda known: [{"name": "COPY", "value": known[2]}]
            )
            containers.append({"name": "sidecar", "image": "nginx", "memory": 64, "environment": copied})
        if text == "callback":
            built = self.by_a_callback(containers, json.dumps)
        else:
            built = (
                Output.concat("[", Output.json_dumps(container), "]")
                if text == "concat"
                else Output.json_dumps(containers)
            )
        inputs = self.task | {"containerDefinitions": built}
        task = make("aws:ecs/taskDefinition:TaskDefinition", f"{self.name}-task", inputs, **self.task_options)
        revision = task.family if self.spec["place"] == "bare family" else task.arn
        make("aws:ecs/service:Service", name, self.service | {"taskDefinition": revision}, **self.service_options)


if __name__ == "__main__":
    for each in json.loads(Path("services.json").read_bytes()):
        if each["age"] != ("removed" if IS_NEXT else "new"):
            Builder(each).build()
