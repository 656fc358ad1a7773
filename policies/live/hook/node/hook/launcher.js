// Generated from typescript/src by `make generate`. Do not edit.
"use strict";
var __importDefault = (this && this.__importDefault) || function (mod) {
    return (mod && mod.__esModule) ? mod : { "default": mod };
};
Object.defineProperty(exports, "__esModule", { value: true });
const node_module_1 = __importDefault(require("node:module"));
const node_path_1 = require("node:path");
const frames_1 = require("./frames");
const notes_1 = require("./notes");
const program_1 = require("./program");
const RUN_PATH = "PULUMI_LANGUAGE_NODEJS_RUN_PATH";
const settings = JSON.parse(process.env.ECS_DIFF_GUARD_HOOK ?? "{}");
delete process.env.ECS_DIFF_GUARD_HOOK;
delete process.env[RUN_PATH];
if (settings.runPath) {
    process.env[RUN_PATH] = settings.runPath;
}
const words = process.argv.slice(2);
const isProgram = words.includes("--monitor");
const folder = isProgram ? words[words.indexOf("--pwd") + 1] : words.find((word) => !word.startsWith("-"));
const runner = settings.runPath || `@pulumi/pulumi/cmd/${isProgram ? "run" : "run-plugin"}`;
process.argv[1] = node_module_1.default.createRequire((0, node_path_1.join)(folder ?? process.cwd(), "package.json")).resolve(runner);
if (isProgram && (0, notes_1.canSendTo)(settings.notes)) {
    (0, frames_1.keepSourceMaps)();
    (0, program_1.hookEachSdk)(settings);
}
node_module_1.default.runMain();
