import * as pulumi from "@pulumi/pulumi";
import { PolicyMocks } from "ecs-diff-guard/testing";

export async function findingsOfTheProgram() {
    const mocks = new PolicyMocks({
        newResource: ({ name, inputs }) => ({ id: `${name}-id`, state: inputs }),
        call: () => ({}),
    });
    await pulumi.runtime.setMocks(mocks);
    await import("./infra"); // only after `setMocks`
    return mocks.findings();
}
