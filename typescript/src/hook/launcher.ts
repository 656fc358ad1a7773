// Pulumi's Node.js host starts this in place of the SDK's runner. It starts that runner, and hooks only a program.
import Module from "node:module";
import { join } from "node:path";

import { keepSourceMaps } from "./frames";
import { canSendTo } from "./notes";
import { hookEachSdk, type Settings } from "./program";

const RUN_PATH = "PULUMI_LANGUAGE_NODEJS_RUN_PATH";
const settings: Settings = JSON.parse(process.env.ECS_DIFF_GUARD_HOOK ?? "{}");

// What this process starts gets the user's own environment.
delete process.env.ECS_DIFF_GUARD_HOOK;
delete process.env[RUN_PATH];
if (settings.runPath) {
    process.env[RUN_PATH] = settings.runPath;
}

// Newer hosts start a component from source in the same way. It gets its folder first, and no monitor.
const words = process.argv.slice(2);
const isProgram = words.includes("--monitor");
const folder = isProgram ? words[words.indexOf("--pwd") + 1] : words.find((word) => !word.startsWith("-"));
const runner = settings.runPath || `@pulumi/pulumi/cmd/${isProgram ? "run" : "run-plugin"}`;

process.argv[1] = Module.createRequire(join(folder ?? process.cwd(), "package.json")).resolve(runner);
if (isProgram && canSendTo(settings.notes)) {
    keepSourceMaps();
    hookEachSdk(settings);
}
Module.runMain();
