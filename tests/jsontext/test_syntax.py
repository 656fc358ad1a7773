"""Bad text is named for what it is."""

import json

import pytest

from ..helpers import found, message, raw, results, task, web


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[\n  {"name": "a",}\n]', "a trailing comma, at line 2, column 15"),
        ('[\r\n// note\r\n{"name": "a"}]', "a comment, at line 2, column 1"),
        ('[{"cpu": ${cpu}}]', "an unquoted template placeholder, at line 1, column 10"),
        ('[{"cpu": {{cpu}}}]', "an unquoted template placeholder, at line 1, column 10"),
        ('[{"name": "NaN", "cpu": NaN}]', "NaN or Infinity, which JSON does not have, at line 1, column 25"),
        ("[{'name': 'a'}]", "a quote other than a plain double quote, at line 1, column 3"),
        ("\ufeff[]", "a byte-order mark"),
        ('[{"name": "a"', "it ends too early, at line 1, column 14"),
        ('[{"name": "a}]', "a string that is never closed"),
        ("[][]", "more text after the end"),
        ("Calling __str__ on an Output[T] is not supported.", "a Pulumi Output"),
        (" ", "is empty"),
        ("null", "is not a list of containers"),
        (json.dumps(web()), "is one object"),
        (json.dumps({"family": "a", "containerDefinitions": [web()]}), "this is a whole task definition"),
        (json.dumps([{"family": "a", "ContainerDefinitions": [web()]}]), "this is a whole task definition"),
        (json.dumps(json.dumps([web()])), "this was encoded twice"),
        ("[{}]", "the container has no `name` or `image`"),
        pytest.param("[" * 100_000, "nested deeper than 64 levels, at line 1, column 65", id="deep"),
        pytest.param(raw(f'"user": "{"é" * 600_000}"'), "larger than 1 MiB", id="large"),
        pytest.param(raw('"cpu": ' + "9" * 9000), "cpu is too large", id="long-number"),
        pytest.param("[" + "1," * 400_000 + "1]", "more than 10,000 places", id="all-wrong"),
    ],
)
def test_bad_text_gets_one_finding_that_names_the_mistake(text, words):
    [result] = results(task(text=text))
    assert (result.rule.name, len(result.findings)) == ("container-schema", 1)
    assert words in message(task(text=text))


def test_brackets_in_strings_are_not_nesting():
    assert found(task(web(command=['\\"' + "[" * 200]))) == []
