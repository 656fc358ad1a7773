// Each CASE makes its part of the stack. Nothing of the product is imported. program.py is the same in Python.
import { execFileSync } from "child_process";
import { writeFileSync } from "fs";

import * as aws from "@pulumi/aws";
import * as awsx from "@pulumi/awsx";
import * as dockerBuild from "@pulumi/docker-build";
import * as pulumi from "@pulumi/pulumi";

const image = new dockerBuild.Image("image", { push: true }).ref;
const count = image.apply((ref) => ref.length);
const NO_VALUE = [{ name: "FLAG", value: undefined as pulumi.Input<string> | undefined }];
const networkConfiguration = { subnets: ["a"] };

function web(fields = {}) {
    return { name: "web", image, memory: 128, environment: NO_VALUE, ...fields };
}

function task(name: string, containerDefinitions: pulumi.Input<string>, opts?: pulumi.CustomResourceOptions) {
    return new aws.ecs.TaskDefinition(name, { family: name, containerDefinitions }, opts);
}

const cases: Record<string, () => void> = {
    builders() {
        const environment = [...NO_VALUE, { name: "TOKEN", value: pulumi.secret("hunter2") }];
        task("direct", pulumi.jsonStringify([web({ environment })]));
        environment.length = 0;
        task("format", pulumi.interpolate`[{"name":"web","memory":1,"image":"${image}","environment":[{"name":"FLAG"}]}]`);
        task("concat", pulumi.concat("[", pulumi.jsonStringify(web()), "]"));
        task("known", pulumi.output("a").apply((user) => pulumi.jsonStringify([web({ user })])));
        const taskDefinitionArgs = { container: web({ image: pulumi.interpolate`${image}-slim` }) };
        new awsx.ecs.FargateService("packaged", { networkConfiguration, taskDefinitionArgs });
    },

    callbacks() {
        const withASideEffect = (ref: string) => {
            writeFileSync(process.env.SIDE_EFFECT as string, ref);
            return JSON.stringify([web({ image: ref })]);
        };
        const parent = new pulumi.ComponentResource("shop:index:Parent", "parent");
        const withAResource = (ref: string) => {
            new aws.ssm.Parameter("inside", { type: "String", value: ref }, { parent });
            return JSON.stringify([web({ image: ref })]);
        };
        task("callback", image.apply(withASideEffect));
        const parts = pulumi.all([image.apply((ref) => ref.split("@")[1]), pulumi.secret("hunter2")]);
        task("split", parts.apply(([value]) => JSON.stringify([web({ image: "a", environment: [{ name: "A", value }] })])));
        task("raises", image.apply(async (ref) => new URL(ref).host));
        task("resource", image.apply(withAResource), { dependsOn: [parent] });
        task("lookup", image.apply((ref) => aws.ecs.getTaskDefinitionOutput({ taskDefinition: ref }).containerDefinitions));
        task("number", pulumi.jsonStringify([web({ memory: count })]));
        task("plain", JSON.stringify([web({ image: "a", environment: [] })]));
    },

    others() {
        const parse: pulumi.ResourceTransform = ({ props }) => {
            if (typeof props.containerDefinitions === "string") {
                throw new Error("a transform saw a placeholder");
            }
            return undefined;
        };
        const text = pulumi.jsonStringify([web({ environment: [] })]);
        const definition = task("api", text, { transforms: [parse] });
        new aws.ssm.Parameter("same-output", { type: "String", value: text });
        new aws.ssm.Parameter("echo", { type: "String", value: definition.containerDefinitions });
        const targetGroup = new aws.lb.TargetGroup("web", { port: 80, targetType: "ip" });
        const container = { name: "web", image, portMappings: [{ targetGroup }] };
        new awsx.ecs.FargateService("named", { networkConfiguration, taskDefinitionArgs: { container } });
        const child = JSON.parse(execFileSync("node", ["-p", "JSON.stringify(process.env)"], { encoding: "utf8" }));
        writeFileSync(process.env.SIDE_EFFECT as string, JSON.stringify({ child, customised: "customised" in global }));
    },

    rebuilt() {
        new aws.ecs.Service("api", { taskDefinition: task("api", pulumi.jsonStringify([web()])).arn });
    },

    inside() {
        const made = image.apply((ref) => task("api", JSON.stringify([web({ image: ref })])).arn);
        new aws.ecs.Service("api", { taskDefinition: made });
    },

    skipped() {
        const encode = (ref: string) => JSON.stringify([web({ image: ref, environment: [] })]);
        const serve = (ref: string) => new aws.ecs.Service("inner", { taskDefinition: task("inner", encode(ref)).arn });
        const describe = (ref: string) => encode(ref).length.toString();
        task("api", image.apply(encode));
        const nested = pulumi.output("a").apply(async () => ({ size: pulumi.concat(image.apply(describe)) }));
        new aws.ssm.Parameter("nested", { type: "String", value: "a", tags: nested });
        module.exports.url = image.apply((ref) => `https://${ref.split("@")[0]}`);
        if (process.env.SERVICE) {
            image.apply(serve); // skipped
        } else {
            aws.ecs.getTaskDefinitionOutput({ taskDefinition: image.apply(describe) });
        }
    },

    classic() {
        new awsx.classic.ecs.FargateTaskDefinition("classic", { container: { image, environment: NO_VALUE as [] } });
    },
};

cases[process.env.CASE as string]();
