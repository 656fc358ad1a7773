import * as pulumi from "@pulumi/pulumi";
import { PolicyMocks } from "ecs-diff-guard/testing";
import { expect, test } from "vitest";

test("the program has no findings", { timeout: 120_000 }, async () => {
    const mocks = new PolicyMocks({
        newResource: ({ name, inputs }) => ({ id: `${name}-id`, state: inputs }),
        call: () => ({}),
    });
    await pulumi.runtime.setMocks(mocks);
    await import("./index"); // only after `setMocks`
    expect(await mocks.findings()).toEqual([]);
});
