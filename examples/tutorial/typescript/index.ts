import * as aws from "@pulumi/aws";
import * as awsx from "@pulumi/awsx";
import * as pulumi from "@pulumi/pulumi";

const config = new pulumi.Config();

const repository = new aws.ecr.Repository("worker", { forceDelete: true });
const image = new awsx.ecr.Image("worker", {
    repositoryUrl: repository.repositoryUrl,
    context: "./app",
    platform: "linux/amd64",
    args: { VERSION: "1" },
});

const cluster = new aws.ecs.Cluster("shop");
new awsx.ecs.FargateService("worker", {
    cluster: cluster.arn,
    assignPublicIp: true, // to pull the image from within the default VPC
    taskDefinitionArgs: {
        container: {
            name: "worker",
            image: image.imageUri,
            cpu: 256,
            memory: 512,
            environment: [
                { name: "QUEUE", value: "orders" },
                { name: "LOG_LEVEL", value: config.get("logLevel") },
            ],
        },
    },
});
