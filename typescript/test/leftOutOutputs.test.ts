// `PolicyMocks` with mocks that return only the inputs, on the real command line.
import assert from "node:assert/strict";
import { test } from "node:test";

import * as aws from "@pulumi/aws";
import * as awsx from "@pulumi/awsx";
import * as pulumi from "@pulumi/pulumi";
import { containerDefinitions, stableContainers } from "ecs-diff-guard";
import { PolicyMocks } from "ecs-diff-guard/testing";

import { mocks, settled } from "./mocked";

const web = { name: "web", image: "nginx", memory: 128 };
const FLAG = { name: "FLAG", value: undefined };

function leftOut() {
    return {
        url: new aws.sqs.Queue("jobs").url,
        arn: new aws.ssm.Parameter("token", { type: "String", value: "a" }).arn,
        repository: new aws.ecr.Repository("web").repositoryUrl,
        port: new aws.lb.TargetGroup("web").port,
    };
}

/** A container whose first variable is the queue's URL. */
function container({ url, arn, repository }, ...variables) {
    return {
        ...web,
        image: typeof repository === "object" ? pulumi.interpolate`${repository}:v1` : `${repository}:v1`,
        environment: [{ name: "QUEUE", value: url }, ...variables],
        secrets: [{ name: "TOKEN", valueFrom: arn }],
    };
}

function task(name: string, text) {
    const executionRoleArn = new aws.iam.Role(name, { assumeRolePolicy: "{}" }).arn;
    return new aws.ecs.TaskDefinition(name, { family: name, executionRoleArn, containerDefinitions: text });
}

/** Runs the program, and returns a line for each finding. */
async function findingsOf(preview: boolean, program: (outputs) => unknown, answers = mocks) {
    const policyMocks = new PolicyMocks(answers);
    await pulumi.runtime.setMocks(policyMocks, "shop", "dev", preview);
    await program(leftOut());
    const line = ({ resource, policy, path }) => `${resource.split("::").pop()} ${policy} ${path}`;
    return (await policyMocks.findings()).map(line).sort();
}

for (const preview of [false, true]) {
    const mode = preview ? "in a preview" : "in an update";

    test(`${mode}, only the program's own unset value is a fault`, async () => {
        const findings = await findingsOf(preview, (outputs) => {
            const { url, arn, port } = outputs;
            task("clean", pulumi.jsonStringify([container(outputs)]));
            task("json", pulumi.jsonStringify([container(outputs, FLAG)]));
            task(
                "secret",
                pulumi.secret(pulumi.jsonStringify([container({ ...outputs, url: pulumi.secret(url) }, FLAG)])),
            );
            const own = pulumi.all({ url, flag: undefined });
            task(
                "lifted",
                pulumi.jsonStringify([container({ ...outputs, url: own.url }, { ...FLAG, value: own.flag })]),
            );
            const scalars = { ...outputs, url: url.apply((each) => each), arn: arn.apply((each) => each ?? "") };
            task("scalars", pulumi.jsonStringify([container(scalars, FLAG)]));
            const settings = url.apply((each) => JSON.stringify({ url: each }));
            task("settings", pulumi.jsonStringify([container({ ...outputs, url: settings }, FLAG)]));
            const start = pulumi.interpolate`[{"name": "web", "image": "nginx", "memory": 128,
                "portMappings": [{"containerPort": ${port}}], "secrets": [{"name": "TOKEN", "valueFrom": "${arn}"}],`;
            task(
                "joined",
                pulumi.concat(start, '"environment": [{"name": "A", "value": "', url, '"}, {"name": "B"}]}]'),
            );
        });
        const faulty = ["joined", "json", "lifted", "scalars", "secret", "settings"];
        assert.deepEqual(
            findings,
            faulty.map((name) => `${name} env-value-missing environment[1].value`),
        );
    });

    test(`${mode}, what a provider function's mock leaves out is no fault`, async () => {
        const findings = await findingsOf(preview, (outputs) => {
            const url = aws.sqs.getQueueOutput({ name: "jobs" }).url;
            const arn = pulumi.output(aws.ssm.getParameter({ name: "token" })).apply((found) => found.arn);
            task("api", pulumi.jsonStringify([container({ ...outputs, url, arn }, FLAG)]));
        });
        assert.deepEqual(findings, ["api env-value-missing environment[1].value"]);
    });

    test(`${mode}, text that a callback built from a left-out output is reported as not checked`, async () => {
        const findings = await findingsOf(preview, (outputs) => {
            const all = pulumi.all(outputs);
            task(
                "chained",
                all.apply((known) => [container(known)]).apply((list) => JSON.stringify(list)),
            );
            task(
                "inner",
                all.apply((known) => pulumi.jsonStringify([container(known)])),
            );
            task(
                "text",
                all.apply((known) => JSON.stringify([container(known)])),
            );
            task(
                "unrelated",
                pulumi
                    .output("a")
                    .apply((url) => JSON.stringify([container({ url, arn: "a", repository: "a" }, FLAG)])),
            );
        });
        // In a preview no callback runs on an unknown value, so there is no text at all.
        const paths = preview ? ["containerDefinitions"] : ["environment[0].value", "secrets[0].valueFrom"];
        assert.deepEqual(findings, [
            ...["chained", "inner", "text"].flatMap((name) => paths.map((path) => `${name} definition-known ${path}`)),
            "unrelated env-value-missing environment[1].value",
        ]);
    });

    test(`${mode}, the helpers do not refuse what the mocks left out`, async () => {
        const findings = await findingsOf(preview, (outputs) => {
            task("api", containerDefinitions([{ ...container(outputs, FLAG), image: outputs.repository }]));
            const options = { "awslogs-group": outputs.url, "awslogs-region": aws.getRegionOutput().name };
            task("logs", containerDefinitions([{ ...web, logConfiguration: { logDriver: "awslogs", options } }]));
            new awsx.ecs.FargateTaskDefinition("worker", { container: stableContainers(container(outputs, FLAG)) });
        });
        assert.deepEqual(findings, []);
    });

    test(`${mode}, a service's left-out inputs are no fault, and still lead to their resources`, async () => {
        const findings = await findingsOf(preview, () => {
            const api = new aws.ecs.TaskDefinition("api", {
                family: "api",
                networkMode: "awsvpc",
                requiresCompatibilities: ["FARGATE"],
                cpu: "256",
                memory: "512",
                executionRoleArn: new aws.iam.Role("run", { assumeRolePolicy: "{}" }).arn,
                containerDefinitions: pulumi.jsonStringify([
                    { ...container(leftOut()), portMappings: [{ containerPort: 80 }] },
                ]),
            });
            const vpc = new awsx.ec2.Vpc("main");
            new aws.ecs.Service("api", {
                cluster: new aws.ecs.Cluster("main").arn,
                taskDefinition: api.arn,
                launchType: "FARGATE",
                networkConfiguration: { subnets: vpc.privateSubnetIds },
                loadBalancers: [
                    { targetGroupArn: new aws.lb.TargetGroup("api").arn, containerName: "web", containerPort: 80 },
                ],
            });
        });
        assert.deepEqual(findings, ["api service-errors loadBalancers[0].targetGroupArn"]); // its type is not `ip`
    });

    test(`${mode}, the containers of awsx components are checked`, async () => {
        const findings = await findingsOf(preview, (outputs) => {
            const faulty = container(outputs, FLAG, { name: "KEY", value: pulumi.secret("hunter2") });
            const portMappings = [{ targetGroup: new awsx.lb.ApplicationLoadBalancer("web").defaultTargetGroup }];
            const image = new awsx.ecr.Image("web", { repositoryUrl: outputs.repository }).imageUri;
            const clean = { ...container(outputs), image, memory: undefined, portMappings };
            new awsx.ecs.FargateService("clean", { taskDefinitionArgs: { container: clean } });
            new awsx.ecs.EC2Service("a", { taskDefinitionArgs: { containers: { web: faulty } } });
            new awsx.ecs.EC2TaskDefinition("b", { container: faulty });
            new awsx.ecs.FargateService("c", { taskDefinitionArgs: { container: faulty } });
            new awsx.ecs.FargateTaskDefinition("d", { containers: { web: faulty } });
        });
        assert.deepEqual(
            findings,
            ["a", "b", "c", "d"].map((name) => `${name} env-value-missing environment[1].value`),
        );
    });
}

test("a callback that builds one list leaves the rest of the definition checked", async () => {
    const findings = await findingsOf(false, ({ arn }) => {
        const secrets = arn.apply((valueFrom) => [{ name: "TOKEN", valueFrom }]);
        task("api", pulumi.jsonStringify([{ ...web, environment: [FLAG], secrets }]));
    });
    assert.deepEqual(findings, [
        "api definition-known secrets[0].valueFrom",
        "api env-value-missing environment[0].value",
    ]);
});

test("a callback on an output that the mocks gave is checked in full", async () => {
    const answers = { ...mocks, newResource: ({ name, inputs }) => ({ id: name, state: { ...inputs, url: "a" } }) };
    const text = (url) => JSON.stringify([{ ...web, environment: [{ name: "QUEUE", value: url }, FLAG] }]);
    const findings = await findingsOf(false, ({ url }) => task("api", url.apply(text)), answers);
    assert.deepEqual(findings, ["api env-value-missing environment[1].value"]);
});

test("the program sees the same values as without PolicyMocks, and each callback runs once", async () => {
    const seen = [];
    let made;
    await findingsOf(false, ({ url }) => {
        const containers = [{ ...web, environment: [{ name: "A", value: url.apply((each) => void seen.push(each)) }] }];
        made = [task("json", pulumi.jsonStringify(containers)), task("helper", containerDefinitions(containers))];
    });
    assert.deepEqual(seen, [undefined]);
    assert.deepEqual(await Promise.all(made.map((each) => settled(each.containerDefinitions))), [
        JSON.stringify([{ ...web, environment: [{ name: "A" }] }]),
        JSON.stringify([{ ...web, environment: [] }]),
    ]);
});
