// What the helpers make of each shape, under Pulumi's mocks.
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";

import * as pulumi from "@pulumi/pulumi";
import { orPlaceholder, previewable } from "ecs-diff-guard";

import { mocks, PLACEHOLDER, settled, unknown } from "./mocked";

beforeEach(() => pulumi.runtime.setMocks(mocks, "shop", "dev", true));

test("a container, a list and a map keep their shape", async () => {
    const [given, filled] = [unknown(), PLACEHOLDER].map((image) => ({
        Image: image,
        memory: 1,
        command: ["a", image],
    }));
    assert.deepEqual(await settled(previewable(given)), filled);
    assert.deepEqual(await settled(previewable([given])), [filled]);
    assert.deepEqual(await settled(previewable({ image: given, constructor: given })), {
        image: filled,
        constructor: filled,
    });
});

test("an unknown list of variables is one entry", async () => {
    assert.deepEqual(await settled(previewable({ environment: unknown(), secrets: unknown() })), {
        environment: [{ name: PLACEHOLDER, value: PLACEHOLDER }],
        secrets: [{ name: PLACEHOLDER, valueFrom: PLACEHOLDER }],
    });
});

test("only free text is filled", async () => {
    const others = [{ memory: unknown() }, { command: unknown() }, { logConfiguration: { logDriver: unknown() } }];
    for (const fields of others) {
        assert.equal(await settled(previewable({ name: "web", ...fields })), "unknown");
    }
});

test("a secret stays secret, and a known value stays as it is", async () => {
    const secret = orPlaceholder(pulumi.secret(unknown()));
    assert.deepEqual([await settled(secret), await pulumi.isSecret(secret)], [PLACEHOLDER, true]);
    assert.deepEqual(await settled(["a", pulumi.output("b"), pulumi.output(undefined)].map(orPlaceholder)), [
        "a",
        "b",
        undefined,
    ]);
});

for (const [name, value] of [
    ["PULUMI_EXPERIMENTAL", "1"],
    ["ECS_DIFF_GUARD_PLACEHOLDERS", "off"],
]) {
    test(`${name}=${value} turns them off`, (context) => {
        process.env[name] = value;
        context.after(() => delete process.env[name]);
        const image = unknown();
        assert.ok(orPlaceholder(image) === image);
    });
}
