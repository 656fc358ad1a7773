// Unit tests on mock resources, with no Pulumi CLI and no engine.
export type { Finding } from "./command";
export { check, resource, service, taskDefinition, UNKNOWN } from "./mocks";
export { PolicyMocks } from "./policyMocks";
