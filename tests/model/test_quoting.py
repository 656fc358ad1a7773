"""Known secrets are hidden in the user's text, and in none of our own words."""

import pytest

from policies.model import Named
from policies.model.known_secrets import KnownSecrets
from policies.model.quoting import hide_in_urn, make_safe, quoted, quoted_name, quoted_path


def known(*secrets):
    return KnownSecrets(lambda: secrets)


@pytest.mark.parametrize(
    ("secret", "message", "shown"),
    [
        ("name", f"the name {quoted('my-name')}", "the name my-(secret)"),
        ("6071", f"write {quoted(6071)}", "write (secret)"),
        ("80", f"{quoted(80)} and {quoted(8080)}", "(secret) and 8080"),
        ("true", f"true: {quoted('true')}, {quoted('construe')}", "true: (secret), construe"),
        ("YWJj=ZGVm", quoted_name("YWJj=ZGVm"), "(secret)"),
        ("other", quoted_name("PASSWORD=hunter2"), "PASSWORD=..."),
        ("x" * 50, quoted("a" * 70 + "x" * 50), "a" * 70 + "(secret)"),
        ("a\tb", quoted("key a\tb\n"), "key (secret)\\n"),
        ("abab", quoted("ababab!"), "(secret)!"),
        ("other", f"{quoted('key##')}[0]", "key##\\[0]"),
    ],
    ids=lambda _: "",
)
def test_a_message(secret, message, shown):
    assert make_safe(message, known(secret)) == shown


def test_a_path_keeps_the_fields_of_ecs():
    paths = [(Named("web"), "environment", Named("name"), "name"), (Named("web"), "dockerLabels", "name")]
    shown = [make_safe(quoted_path(path), known("name")) for path in paths]
    assert shown == ["environment[(secret)].name", "dockerLabels.(secret)"]


def test_a_urn_keeps_the_stack_the_project_and_pulumis_types():
    urn = "urn:pulumi:ecs::ecs::my:ecs:App$aws:ecs/service:Service::ecs-api"
    assert (
        hide_in_urn(urn, known("ecs")) == "urn:pulumi:ecs::ecs::my:(secret):App$aws:ecs/service:Service::(secret)-api"
    )


def test_no_number_is_shown_where_the_secrets_cannot_be_learned():
    assert make_safe(f"{quoted('web')} has {quoted(6071)}", KnownSecrets(lambda: None)) == "web has (secret)"


def test_a_message_without_the_users_text_does_not_decrypt():
    assert make_safe("our own words", KnownSecrets(pytest.fail)) == "our own words"
