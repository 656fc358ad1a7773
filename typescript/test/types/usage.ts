// What an editor must accept and refuse. `make typescript` type-checks this, and does not run it.
import * as awsx from "@pulumi/awsx";
import type * as pulumi from "@pulumi/pulumi";
import { type Container, containerDefinitions, ignoreServiceChanges, stableContainers } from "ecs-diff-guard";

declare const typed: awsx.types.input.ecs.TaskDefinitionContainerDefinitionArgs;
declare const text: pulumi.Output<string>, optional: pulumi.Output<string | undefined>, list: pulumi.Output<string[]>;

const web: Container = { name: "web", image: text, command: list, environment: [{ name: "A", value: optional }] };
containerDefinitions([web, typed], { networkMode: text });
// @ts-expect-error a misspelt key
containerDefinitions([{ name: "web", image: "nginx", enviroment: [] }]);
// @ts-expect-error a misspelt key further down
containerDefinitions([{ name: "web", image: "nginx", healthCheck: { command: ["true"], timout: 5 } }]);
// @ts-expect-error a number where a string belongs
containerDefinitions([{ name: "web", image: "nginx", environment: [{ name: "PORT", value: 80 }] }]);

new awsx.ecs.FargateTaskDefinition("one", { container: stableContainers(typed) });
new awsx.ecs.FargateService(
    "map",
    { taskDefinitionArgs: { containers: stableContainers({ web: { name: "web", image: text }, typed }) } },
    { transforms: [ignoreServiceChanges("desiredCount")] },
);
