// The mocks and the helpers hide the keys and the unusual names of containers that hold a secret.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";

import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import { PolicyMocks } from "ecs-diff-guard/testing";

import { mocks, unknown } from "./mocked";

const TOKEN = "aB3dE5fG7hJ9";
const web = { name: "web", image: "nginx", memory: 128 };
const faulty = { ...web, environment: [{ name: TOKEN }] };
const task = (containerDefinitions) => new aws.ecs.TaskDefinition("api", { family: "api", containerDefinitions });

const PROGRAMS = {
    "a definition": (mark) => task(mark(JSON.stringify([faulty]))),
    "a definition with a left-out output": (mark) =>
        task(pulumi.jsonStringify([{ ...faulty, image: unknown(), user: mark("me") }])),
    "awsx's arguments": (mark) =>
        new pulumi.ComponentResource(
            "awsx:ecs:FargateService",
            "api",
            { taskDefinitionArgs: { container: { ...faulty, image: mark("nginx") } } },
            {},
            true,
        ),
};
const FAULTS = [
    { dockerLabels: { [TOKEN]: 1 } },
    { environment: ["a", "b"].map((value) => ({ name: TOKEN, value })) },
    { name: TOKEN, cpu: "1" },
];

for (const mark of ["secret", "output"] as const) {
    const outcome = mark === "secret" ? "hide a name in a secret" : "print an open name";

    for (const [name, program] of Object.entries(PROGRAMS)) {
        test(`the mocks ${outcome}: ${name}`, async () => {
            const policyMocks = new PolicyMocks(mocks);
            await pulumi.runtime.setMocks(policyMocks, "shop", "dev", true);
            program(pulumi[mark]);
            const findings = JSON.stringify(await policyMocks.findings());
            assert.match(findings, /env-value-missing/);
            assert.equal(findings.includes(TOKEN), mark === "output", findings);
        });
    }

    for (const helper of ["containerDefinitions", "stableContainers"]) {
        test(`the errors of ${helper} ${outcome}`, () => {
            // In a process of its own, because a failed Output rejects promises that nobody can handle.
            const containers = JSON.stringify(FAULTS.map((fields) => ({ ...web, ...fields })));
            const program = `require("ecs-diff-guard").${helper}(require("@pulumi/pulumi").${mark}(${containers}))`;
            const { stderr } = spawnSync(process.execPath, ["-e", program], { cwd: __dirname, encoding: "utf8" });
            assert.equal(stderr.match(/Fix:/g)?.length, FAULTS.length, stderr);
            assert.equal(stderr.includes(TOKEN), mark === "output", stderr);
        });
    }
}
