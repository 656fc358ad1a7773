// `ecs-diff-guard/testing`, on the real command line.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";

import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import { check, PolicyMocks, resource, service, taskDefinition, UNKNOWN } from "ecs-diff-guard/testing";

import { mocks, unknown } from "./mocked";

const web = { name: "web", image: "nginx", memory: 128 };
const faulty = { ...web, environment: [{ name: "FLAG", value: undefined }] };
const policies = (findings) => findings.map(({ policy, level }) => `${policy} ${level}`);

async function start(options = {}) {
    const policyMocks = new PolicyMocks(mocks, options);
    await pulumi.runtime.setMocks(policyMocks, "shop", "dev", true);
    return policyMocks;
}

test("mocks take a config, a provider's version and options", async () => {
    assert.deepEqual(policies(await check([taskDefinition([faulty])])), ["env-value-missing mandatory"]);
    assert.deepEqual(await check([taskDefinition([faulty])], { config: { all: "remediate" } }), []);
    const health = [{ ...web, healthCheck: { command: ["CMD", "true"] } }];
    const config = { "health-check-defaults": { onlyAffectedProviders: true } };
    const versions = ["6.18.0", "7.0.0"].map((each) =>
        taskDefinition(health, { providerVersion: each, resourceName: each }),
    );
    assert.deepEqual(
        (await check(versions, { config })).map((each) => each.resource.split("::").pop()),
        ["6.18.0"],
    );
    const target = resource("aws:appautoscaling/target:Target", "scaling", { resourceId: "service/default/api" });
    assert.deepEqual(policies(await check([service({ name: "api" }), target])), ["service-autoscaling advisory"]);
    assert.deepEqual(await check([service({ name: "api", ignoreChanges: ["desiredCount"] }), target]), []);
});

test("what is unknown is a finding or, if that is switched off, a warning", async (context) => {
    const warn = context.mock.method(process, "emitWarning", () => {});
    const hidden = [taskDefinition([{ ...faulty, image: UNKNOWN }])];
    assert.deepEqual([policies(await check(hidden)), warn.mock.callCount()], [["definition-known advisory"], 0]);
    assert.deepEqual(await check(hidden, { config: { "definition-known": "disabled" } }), []);
    assert.match(warn.mock.calls[0].arguments[0], /was not checked/);
});

test("a mistake in the test, or a missing command, is an error and never an empty list", async (context) => {
    await assert.rejects(check([service()], { config: { nope: "advisory" } }), /there is no policy `nope`/);
    await assert.rejects(check([]), TypeError);
    assert.throws(() => taskDefinition([{ ...web, image: pulumi.output("a") }]), /use PolicyMocks/);
    context.after(() => delete process.env.ECS_DIFF_GUARD_COMMAND);
    for (const command of ["/no/such/command", "true"]) {
        process.env.ECS_DIFF_GUARD_COMMAND = command;
        await assert.rejects(check([service()]), /pipx install/);
    }
});

test("PolicyMocks sees secrets, options, dependencies and the engine's URNs", async () => {
    const exempt = [{ resource: "urn:pulumi:dev::shop::a:b:Outer$a:b:Inner$aws:ecs/*::exempt", reason: "a test" }];
    const policyMocks = await start({ config: { "env-value-missing": { exempt }, "ignored-edits": "disabled" } });
    const task = (name: string, opts = {}) => {
        const containerDefinitions = pulumi.jsonStringify([{ ...faulty, user: pulumi.secret("hunter2") }]);
        return new aws.ecs.TaskDefinition(name, { family: name, containerDefinitions }, opts);
    };
    const parent = new pulumi.ComponentResource(
        "a:b:Inner",
        "inner",
        {},
        { parent: new pulumi.ComponentResource("a:b:Outer", "o") },
    );
    task("exempt", { parent });
    task("ignored", { ignoreChanges: ["containerDefinitions"] }).urn.apply(() => {
        new aws.ecs.Service("late", { taskDefinition: task("api").arn, networkConfiguration: { subnets: ["a"] } });
    });
    const findings = await policyMocks.findings();
    assert.deepEqual(
        findings.map((each) => `${each.resource.split("::").pop()} ${each.policy}`),
        ["late service-errors", "api env-value-missing"],
    );
});

test("PolicyMocks does not pass on what mocks cannot show", async () => {
    const policyMocks = await start();
    await assert.rejects(policyMocks.findings(), /registered nothing of ECS/);
    new aws.ecs.TaskDefinition("api", { family: "api", containerDefinitions: unknown() });
    assert.deepEqual(policies(await policyMocks.findings()), ["definition-known advisory"]);
});

test("under mocks an older SDK refuses a transform, and a newer one does not run it", () => {
    const program = `const pulumi = require("@pulumi/pulumi");
        const { PolicyMocks } = require("ecs-diff-guard/testing");
        const mocks = new PolicyMocks({ newResource: () => ({ id: "c", state: {} }) });
        const transforms = [() => console.log("transformed")];
        pulumi.runtime.setMocks(mocks).then(() =>
            new pulumi.ComponentResource("a:b:C", "c", {}, { transforms }).urn.apply(() => {
                console.log("registered");
                process.exit();
            }));`;
    const { stdout, stderr } = spawnSync(process.execPath, ["--eval", program], { encoding: "utf8" });
    assert.match(stdout || stderr, /^registered\n$|does not support transforms/);
});
