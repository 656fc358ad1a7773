// A component that a team shares. Every service is made on the same two lines of it.
import * as awsx from "@pulumi/awsx";
import * as pulumi from "@pulumi/pulumi";

export interface AppArgs {
    environment?: { name: string; value?: pulumi.Input<string> }[];
    healthCheck?: { command: string[] };
    more?: object;
}

export class App extends pulumi.ComponentResource {
    constructor(name: string, args: AppArgs) {
        super("shop:index:App", name);
        const environment = [
            { name: "LOG_LEVEL", value: "info" },
            { name: "SENTRY_DSN", value: process.env.SENTRY_DSN }, // mistake: no value, in every service
            ...(args.environment ?? []),
        ];
        const container = { name: "app", image: "nginx", memory: 128, environment, ...args.more };
        const networkConfiguration = { subnets: ["a"] };
        new awsx.ecs.FargateService(name, { networkConfiguration, taskDefinitionArgs: { container } }, { parent: this });
    }
}
