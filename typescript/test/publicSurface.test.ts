// What has been released, and so must keep working. Add to this file; never change or remove a line of it.
import assert from "node:assert/strict";
import { test } from "node:test";

import * as helpers from "ecs-diff-guard";
import * as testing from "ecs-diff-guard/testing";

const HELPERS = [
    ...["liveImages", "orPlaceholder", "previewable", "previewAwsxContainers"],
    ...["containerDefinitions", "DefinitionError", "ignoreServiceChanges", "stableContainers"],
];
const TESTING = ["check", "PolicyMocks", "resource", "service", "taskDefinition", "UNKNOWN"];

const names = (module: object) => Object.keys(module).filter((name) => name !== "default");

test("nothing is public by accident", () => {
    assert.deepEqual(new Set(names(helpers)), new Set(HELPERS));
    assert.deepEqual(new Set(names(testing)), new Set(TESTING));
});

test("a finding has the fields of check's JSON", async () => {
    const web: helpers.Container = { name: "web", image: "nginx", memory: 128, environment: [{ name: "A" }] };
    const [finding] = await testing.check([testing.taskDefinition([web])]);
    const fields: (keyof testing.Finding)[] = ["policy", "level", "resource", "container", "path", "message", "fix"];
    assert.deepEqual(
        fields.filter((field) => typeof finding[field] !== "string"),
        [],
    );
});
