"""What is printed of an input that holds a secret."""

import base64
import random
from dataclasses import replace

import pytest

from policies.live.config_secrets import secrets_of_config
from policies.model import Named
from policies.model.secrecy import SECRET_NAME, veiled, veiled_name

from ..helpers import env, message, results, task, web

TEXT = frozenset({("containerDefinitions",)})
KEY = "Zm9vYmFyQ2FuYXJ5"


@pytest.mark.parametrize(
    "name",
    [
        *("web", "log_router", "api-12", "S3_BUCKET", "K8S_NS", "OAUTH2_URL", "clientId", "spring.profiles.active"),
        *("ConnectionStrings__DefaultConnection", "OTEL_INSTRUMENTATION_COMMON_DEFAULT_ENABLED", "_JAVA_OPTIONS"),
    ],
)
def test_an_ordinary_name_is_printed(name):
    assert veiled_name(name) == name


@pytest.mark.parametrize(
    "name", ["-----BEGIN PRIVATE KEY-----", "Kj8sdf", "550e8400-e29b-41d4-a716-446655440000", "A=b", "A" * 20]
)
def test_any_other_is_not(name):
    assert veiled_name(name) == SECRET_NAME


def test_no_line_of_a_key_file_is_a_name():
    chance = random.Random(1)
    lines = [base64.b64encode(chance.randbytes(size)).decode() for size in (15, 24, 48) for _ in range(1000)]
    assert [line for line in lines if veiled_name(line) == line] == []


@pytest.mark.parametrize(
    ("address", "secrets", "shown"),
    [
        (("environment", "TOKEN"), {("environment", "TOKEN")}, ("environment", "TOKEN")),
        (("environment", "TOKEN"), {("environment",)}, ("environment", SECRET_NAME)),
        (("environment", "TOKEN"), {("triggers",)}, ("environment", "TOKEN")),
        (("volumes", Named("data"), "x"), {("volumes", 0)}, ("volumes", Named("data"), SECRET_NAME)),
        ((Named("web"), "dockerLabels", "name"), TEXT, (Named("web"), "dockerLabels", SECRET_NAME)),
        ((Named("web"), "dockerLabels", "name"), set(), (Named("web"), "dockerLabels", "name")),
    ],
)
def test_a_key_is_veiled_only_inside_the_secret(address, secrets, shown):
    assert veiled(address, secrets) == shown


@pytest.mark.parametrize(
    "containers",
    [
        [web(**{KEY: 1})],
        [web(dockerLabels={KEY: 1})],
        [web(environment=env((KEY, None), (KEY, "1")))],
        [web(secrets=[{"name": KEY}], environment=[{"value": "1", f"name{KEY[:2]}": "1"}])],
        [web(logConfiguration={"logDriver": "awslogs", "options": {KEY: "1"}})],
        [web(name=KEY, environment=env(("A", None)))],
        [
            web(dependsOn=[{"containerName": KEY, "condition": "HEALTHY"}]),
            web(name=KEY, dependsOn=[{"containerName": "web", "condition": "START"}]),
        ],
    ],
)
def test_no_finding_holds_a_key_of_a_secret(containers):
    plain = task(*containers)
    assert KEY[:2] in message(plain)
    assert KEY[:2] not in message(replace(plain, secrets=TEXT))


def test_an_exemption_still_matches_what_is_veiled():
    exempt = [{"resource": "api", "container": KEY, "path": f"environment[{KEY}]", "reason": "known"}]
    faulty = replace(task(web(name=KEY, environment=env((KEY, None)))), secrets=TEXT)
    assert results(faulty, config={"env-value-missing": {"exempt": exempt}}) == []


@pytest.mark.parametrize(
    ("masked", "plain", "value", "is_secret"),
    [
        ("[secret]", "hunter2", {"value": "pg://a:hunter2@db"}, True),
        ("[secret]", 'a"b/c', '{"password": "a\\"b/c"}', True),
        ("[secret]", "a b/c", "pg://a:a%20b%2Fc@db", True),
        ("[secret]", "42", 42.0, True),
        ("[secret]", "42", "app:1.42", False),
        ("[secret]", "true", "true", True),
        ("[secret]", "true", "construe", False),
        ("[secret]", '{"db": {"password": "hunter2"}}', "hunter2", True),
        ('{"host":"db.local","password":"[secret]"}', '{"host":"db.local","password":"hunter2"}', "hunter2", True),
        ('{"host":"db.local","password":"[secret]"}', '{"host":"db.local","password":"hunter2"}', "db.local", False),
        ("[secret]", "", "any", False),
        ("[secret]", None, "any", True),
    ],
)
def test_a_secret_of_the_config(masked, plain, value, is_secret):
    secrets = secrets_of_config({"shop:a": masked}, lambda: {"shop:a": {"value": plain}})
    assert secrets.may_stand_in(value) is is_secret


def test_a_config_without_secrets_is_not_decrypted():
    assert not secrets_of_config({"shop:a": "plain"}, pytest.fail).may_stand_in("plain")
