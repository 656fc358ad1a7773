// Pieces of a program under Pulumi's own mocks.
import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";

export const PLACEHOLDER = "(known after up)";
export const mocks = { newResource: ({ name, inputs }) => ({ id: name, state: inputs }), call: () => ({}) };
export const unknown = () => new aws.ecr.Repository("web").repositoryUrl;

/** The value, or "unknown". */
export async function settled(value: unknown) {
    let result: unknown = "unknown";
    await pulumi.isSecret(pulumi.output(value).apply((known) => (result = known)));
    return result;
}
