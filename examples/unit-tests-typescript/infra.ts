// The program that the tests check. With `pulumi.jsonStringify` in place of `containerDefinitions`, they fail.
import * as aws from "@pulumi/aws";
import * as pulumi from "@pulumi/pulumi";
import { containerDefinitions } from "ecs-diff-guard";

const queue = new aws.sqs.Queue("jobs");

const web = {
    name: "web",
    image: "nginx:1.27",
    environment: [
        { name: "FEATURE_FLAG", value: new pulumi.Config().get("featureFlag") },
        { name: "QUEUE_URL", value: queue.url }, // the mocks leave this output out, which is no fault
    ],
};

export const task = new aws.ecs.TaskDefinition("api", {
    family: "api",
    memory: "512",
    containerDefinitions: containerDefinitions([web]),
});
