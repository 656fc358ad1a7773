// This service is redeployed on every `pulumi up`, for two reasons. A secret hides both from a plain preview.
import { randomUUID } from "crypto";

import * as aws from "@pulumi/aws";
import * as dockerBuild from "@pulumi/docker-build";
import * as pulumi from "@pulumi/pulumi";

const config = new pulumi.Config();

const image = new dockerBuild.Image("image", { push: true, buildArgs: { BUILD_ID: randomUUID() } });

const web = {
    name: "web",
    image: image.ref,
    memory: 256,
    environment: [
        { name: "DB_PASSWORD", value: config.requireSecret("dbPassword") },
        { name: "FLAG", value: config.get("flag") },
    ],
};
const task = new aws.ecs.TaskDefinition("api", { family: "api", containerDefinitions: pulumi.jsonStringify([web]) });
new aws.ecs.Service("api", { taskDefinition: task.arn, desiredCount: 2 });
