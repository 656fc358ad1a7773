// The helpers in real programs, through the real engine. The AWS and awsx providers are stand-ins.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import * as aws from "@pulumi/aws";
import * as awsx from "@pulumi/awsx";
import * as pulumi from "@pulumi/pulumi";
import { containerDefinitions, ignoreServiceChanges, liveImages, stableContainers } from "ecs-diff-guard";
import { orPlaceholder, previewable, previewAwsxContainers } from "ecs-diff-guard";

import { TestStack } from "./stack";

/** One task definition in each of the three styles, with an unknown image, secret ARN and database host. */
function program({ faulty = false, helpers = true }) {
    return () => {
        const image = pulumi.interpolate`${new aws.ecr.Repository("web").repositoryUrl}:1`;
        const token = new aws.secretsmanager.Secret("token").arn;
        const host = new aws.rds.Instance("db", { instanceClass: "db.t4g.micro" }).address;
        const web = <Text>(image: Text, token: Text, host: Text, password: Text) => ({
            name: "web",
            image,
            memory: 128,
            secrets: [{ name: "TOKEN", valueFrom: token }],
            environment: [
                { name: "DB_HOST", value: host },
                { name: "PASSWORD", value: password },
                ...(faulty ? [{ name: "FLAG", value: undefined }] : []),
            ],
        });
        const inputs = [image, token, host, pulumi.secret("hunter2")] as const;
        const task = (name: string, containerDefinitions: pulumi.Input<string>) =>
            new aws.ecs.TaskDefinition(name, { family: name, executionRoleArn: "role", containerDefinitions });

        task("direct", pulumi.jsonStringify(helpers ? previewable([web(...inputs)]) : [web(...inputs)]));
        const strings = pulumi.all(inputs.map((input) => (helpers ? orPlaceholder(input) : input)));
        task(
            "applied",
            strings.apply(([a, b, c, d]) => JSON.stringify([web(a, b, c, d)])),
        );

        if (helpers) {
            previewAwsxContainers();
        }
        const targetGroup = new aws.lb.TargetGroup("web", { port: 80, targetType: "ip" });
        new awsx.ecs.FargateService("packaged", {
            networkConfiguration: { subnets: ["subnet-1"] },
            taskDefinitionArgs: { container: { ...web(...inputs), portMappings: [{ targetGroup }] } },
        });
    };
}

const STYLES = ["applied", "direct", "packaged"];

function dependencies(state: string) {
    const tasks = JSON.parse(state).checkpoint.latest.resources.filter(({ type }) => type.startsWith("aws:ecs/task"));
    return Object.fromEntries(tasks.map((task) => [task.urn, task.propertyDependencies.containerDefinitions.sort()]));
}

test("the first preview blocks on a real fault, and honours exemptions", async () => {
    const stack = await TestStack.create();
    const blind = await stack.preview(program({ faulty: true, helpers: false }));
    assert.deepEqual(blind.violations, ["shop-dev definition-known advisory"]); // one message, on the stack

    for (const style of STYLES) {
        const exempt = STYLES.filter((name) => name !== style).map((resource) => ({ resource, reason: "a test" }));
        const run = await stack.preview(program({ faulty: true }), { config: { "env-value-missing": { exempt } } });
        assert.ok(run.error);
        assert.deepEqual(run.violations, [`${style} env-value-missing mandatory`]);
    }
});

test("the mended program deploys no placeholder, and settles", async () => {
    const [stack, control] = [await TestStack.create(), await TestStack.create()];
    const first = await stack.preview(program({}));
    assert.deepEqual([first.error, first.violations], [undefined, []]);

    const [update, without] = [await stack.up(program({})), await control.up(program({ helpers: false }))];
    assert.deepEqual([update.error, update.violations], [undefined, []]);
    assert.deepEqual(update.calls, without.calls);
    assert.match(update.calls["TaskDefinition::packaged"].containerDefinitions, /db\.example\.com.*hunter2/);
    assert.doesNotMatch(stack.state(), /known after up|hunter2/);
    assert.deepEqual(dependencies(stack.state()), dependencies(control.state()));

    const next = await stack.preview(program({}));
    assert.deepEqual([next.error, next.violations, next.changes], [undefined, [], []]);
});

test("a saved plan works with the off switch", async (context) => {
    const stack = await TestStack.create();
    const plan = join(stack.folder, "plan.json");
    process.env.ECS_DIFF_GUARD_PLACEHOLDERS = "off";
    context.after(() => delete process.env.ECS_DIFF_GUARD_PLACEHOLDERS);
    assert.equal((await stack.preview(program({}), { plan })).error, undefined);
    assert.equal((await stack.up(program({}), { plan })).error, undefined);
});

test("liveImages keeps the deployed image, and falls back only on the first deployment", async () => {
    const deploy = (fallback: string, firstDeployment: boolean) => () => {
        const images = liveImages("api", { web: fallback }, { firstDeployment });
        const containerDefinitions = pulumi.jsonStringify([{ name: "web", image: images.web, memory: 128 }]);
        new aws.ecs.TaskDefinition("api", { family: "api", containerDefinitions });
    };
    const stack = await TestStack.create();
    assert.match((await stack.up(deploy("first", true))).calls["TaskDefinition::api"].containerDefinitions, /"first"/);
    const later = await stack.up(deploy("second", false));
    assert.deepEqual([later.error, later.changes], [undefined, []]);
});

test("one call stops a definition from being replaced on every run", async () => {
    const deploy = (encode: typeof containerDefinitions) => () => {
        const environment = [
            { name: "FLAG", value: undefined },
            { name: "TOKEN", value: pulumi.secret("hunter2") },
        ];
        const text = encode([{ name: "web", image: "nginx", memory: 128, environment }]);
        new aws.ecs.TaskDefinition("api", { family: "api", containerDefinitions: text });
    };
    const [stack, config] = [await TestStack.create(), { all: "advisory" }];
    await stack.up(deploy(pulumi.jsonStringify), { config });
    assert.deepEqual((await stack.preview(deploy(pulumi.jsonStringify), { config })).changes, ["replace api"]);
    const mended = await stack.up(deploy(containerDefinitions));
    assert.deepEqual([mended.error, mended.violations, mended.changes], [undefined, [], []]);
    assert.doesNotMatch(stack.state(), /hunter2/);
});

test("an awsx service with stable containers settles, and keeps its count", async () => {
    const deploy = (desiredCount: number) => () => {
        const host = new aws.rds.Instance("db", { instanceClass: "db.t4g.micro" }).address;
        const environment = [
            { name: "FLAG" },
            { name: "HOST", value: host },
            { name: "TOKEN", value: pulumi.secret("hunter2") },
        ];
        const targetGroup = new aws.lb.TargetGroup("web", { port: 80, targetType: "ip" });
        const container = stableContainers({
            name: "web",
            image: "nginx",
            environment,
            portMappings: [{ targetGroup }],
        });
        new awsx.ecs.FargateService(
            "api",
            { desiredCount, networkConfiguration: { subnets: ["subnet-1"] }, taskDefinitionArgs: { container } },
            { transforms: [ignoreServiceChanges("desiredCount")] },
        );
    };
    const stack = await TestStack.create();
    const first = await stack.up(deploy(2));
    assert.deepEqual([first.error, first.violations, first.calls["Service::api"].desiredCount], [undefined, [], 2]);
    assert.deepEqual((await stack.up(deploy(5))).changes, []);
    assert.doesNotMatch(stack.state(), /hunter2/);
});

test("the recipes for classic awsx and for an unknown list let the pack see a fault", async () => {
    const stack = await TestStack.create();
    const environment = [{ name: "FLAG", value: undefined }];
    const run = await stack.preview(
        () => {
            const image = new aws.ecr.Repository("web").repositoryUrl;
            const logs = new aws.cloudwatch.LogGroup("web");
            const options = {
                "awslogs-group": logs.name,
                "awslogs-region": "us-east-1",
                "awslogs-stream-prefix": "web",
            };
            const container = previewable({ image, environment, logConfiguration: { logDriver: "awslogs", options } });
            const providers = [new aws.Provider("aws", { region: "us-east-1" })];
            new awsx.classic.ecs.FargateTaskDefinition("classic", { logGroup: null, container }, { providers });

            const joined = orPlaceholder(image.apply((url) => [url]).apply((each) => each.join(",")));
            const encode = (known: string) => [
                { name: "sync", image: "sync", memory: 1, command: known.split(","), environment },
            ];
            new aws.ecs.TaskDefinition("list", {
                family: "list",
                containerDefinitions: joined.apply(encode).apply(JSON.stringify),
            });
        },
        { config: { all: "advisory" } },
    );
    assert.deepEqual(run.violations, ["classic env-value-missing advisory", "list env-value-missing advisory"]);
});
