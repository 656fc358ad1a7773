// `containerDefinitions` and `stableContainers`, under Pulumi's mocks.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, test } from "node:test";

import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import {
    containerDefinitions,
    DefinitionError,
    ignoreServiceChanges,
    previewable,
    stableContainers,
} from "ecs-diff-guard";

import { mocks, PLACEHOLDER, settled, unknown } from "./mocked";

const lines = readFileSync(join(__dirname, "../../test/cases.jsonl"), "utf8").trim().split("\n");
const cases = lines.map((line) => JSON.parse(line));
const web = { name: "web", image: "nginx" };
const env = (values: object) => Object.entries(values).map(([name, value]) => ({ name, value }));

beforeEach(() => pulumi.runtime.setMocks(mocks, "shop", "dev", true));

test("each case that Python generated has the same result, error and warnings", async (context) => {
    const warn = context.mock.method(pulumi.log, "warn", async () => {});
    for (const { id, containers, networkMode, ...expected } of cases) {
        warn.mock.resetCalls();
        const before = JSON.stringify(containers);
        let outcome;
        try {
            const mended = JSON.parse((await settled(containerDefinitions(containers, { networkMode }))) as string);
            outcome = { mended, warnings: warn.mock.calls.map((call) => call.arguments[0]) };
        } catch (error) {
            assert.ok(error instanceof DefinitionError, `${id}: ${error}`);
            outcome = { error: error.message };
        }
        assert.deepEqual({ id, ...outcome }, { id, ...expected });
        assert.equal(JSON.stringify(containers), before);
    }
    const changed = cases.filter(
        ({ containers, mended }) => mended && JSON.stringify(mended) !== JSON.stringify(containers),
    );
    assert.ok(changed.length > 100 && cases.filter(({ error }) => error).length > 50);
});

test("stableContainers mends as containerDefinitions does", (context) => {
    context.mock.method(pulumi.log, "warn", async () => {});
    const named = cases.filter(({ mended }) => mended?.every((container) => container.name));
    assert.ok(named.length > 100);
    for (const { id, containers, networkMode, mended } of named) {
        assert.deepEqual(stableContainers(containers, { networkMode }), mended, id);
    }
});

test("Outputs are looked into, and a secret stays secret", async () => {
    const secret = pulumi.secret("hunter2");
    const environment = [
        ...env({ A: pulumi.output(undefined), B: secret, C: Promise.resolve("1") }),
        ...env({ B: secret }),
    ];
    const text = containerDefinitions([{ ...web, environment }]);
    assert.deepEqual(JSON.parse((await settled(text)) as string), [
        { ...web, environment: env({ B: "hunter2", C: "1" }) },
    ]);
    assert.equal(await pulumi.isSecret(text), true);
});

test("a fault throws while the image is unknown, and its message holds no value", () => {
    const environment = [...env({ A: "hunter2" }), ...env({ A: pulumi.secret("hunter3") })];
    assert.throws(
        () => containerDefinitions([{ ...web, image: unknown(), environment }]),
        (error: Error) => /environment\[1\] \(A\) repeats/.test(error.message) && !error.message.includes("hunter"),
    );
    assert.throws(() => containerDefinitions([{ ...web, user: new Date() }]), /containers\[0\].user is a Date/);
});

test("an unknown value makes the text unknown, unless it is filled", async () => {
    const containers = [{ ...web, image: unknown(), environment: env({ A: undefined }) }];
    assert.equal(await settled(containerDefinitions(containers)), "unknown");
    const filled = await settled(containerDefinitions(previewable(containers)));
    assert.deepEqual(JSON.parse(filled as string), [{ ...web, image: PLACEHOLDER, environment: [] }]);
});

test("stableContainers keeps awsx's forms, and only a field with an Output becomes one", async () => {
    const targetGroup = new aws.lb.TargetGroup("web");
    const container = {
        image: unknown(),
        environment: env({ A: pulumi.output(undefined), B: pulumi.secret("1"), C: unknown() }),
        portMappings: [{ targetGroup, protocol: "TCP" }],
        firelensConfiguration: pulumi.output({ type: "fluentbit" }),
    };
    for (const stable of [stableContainers(container), stableContainers({ web: container }).web]) {
        assert.deepEqual(
            [stable.portMappings[0].targetGroup === targetGroup, stable.portMappings[0].protocol],
            [true, "tcp"],
        );
        assert.deepEqual(await settled(previewable({ ...stable, portMappings: [] })), {
            image: PLACEHOLDER,
            environment: env({ B: "1", C: PLACEHOLDER }),
            portMappings: [],
            firelensConfiguration: { type: "fluentbit" },
            user: "0",
        });
        assert.deepEqual(await Promise.all([stable.environment, stable.image].map(pulumi.isSecret)), [true, false]);
    }
    assert.deepEqual(await settled(stableContainers(pulumi.output([{ ...web, environment: env({ A: null }) }]))), [
        { ...web, environment: [] },
    ]);
});

test("ignoreServiceChanges takes each path by itself", () => {
    assert.throws(() => ignoreServiceChanges(["desiredCount"]), TypeError);
});
