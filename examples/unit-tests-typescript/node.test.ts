import assert from "node:assert/strict";
import { test } from "node:test";

import { check, taskDefinition } from "ecs-diff-guard/testing";

import { findingsOfTheProgram } from "./mocked";

test("no policy fires on the program", async () => {
    assert.deepEqual(await findingsOfTheProgram(), []);
});

test("a variable without a value is found on a mock, with no Pulumi at all", async () => {
    const web = { name: "web", image: "nginx", memory: 128, environment: [{ name: "FLAG" }] };
    const [finding] = await check([taskDefinition([web])]);
    assert.deepEqual([finding.policy, finding.path], ["env-value-missing", "environment[0].value"]);
});
