// Generated from typescript/src by `make generate`. Do not edit.
"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.send = send;
exports.keepSourceMaps = keepSourceMaps;
exports.usersFrames = usersFrames;
const node_module_1 = require("node:module");
const node_path_1 = require("node:path");
const node_url_1 = require("node:url");
const NOTES_IN_A_MESSAGE = 200;
const MOST_FRAMES = 50;
const FRAME = /^\s*at (?:async )?(?:[^(]* \()?(.+):(\d+):(\d+)\)?$/;
const HOOK = (0, node_path_1.dirname)(__dirname) + node_path_1.sep;
const unsent = [];
function send(sdk, note) {
    if (unsent.push(JSON.stringify(note)) === 1) {
        queueMicrotask(() => {
            while (unsent.length) {
                void sdk.log.info(`ecs-diff-guard hook: ${unsent.splice(0, NOTES_IN_A_MESSAGE).join("\n")}`);
            }
        });
    }
}
function keepSourceMaps() {
    process.setSourceMapsEnabled?.(true);
}
function usersFrames() {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = MOST_FRAMES;
    const stack = String(new Error().stack);
    Error.stackTraceLimit = limit;
    return stack.split("\n").flatMap((text) => {
        const [, file, line, column] = FRAME.exec(text) ?? [];
        const place = file && inTheSource(file, Number(line), Number(column));
        const isOwn = place && (0, node_path_1.isAbsolute)(place[0]) && !place[0].startsWith(HOOK);
        return isOwn && !place[0].includes(`${node_path_1.sep}node_modules${node_path_1.sep}`) ? [place] : [];
    });
}
function inTheSource(file, line, column) {
    if (!file.startsWith("file:")) {
        return [file, line];
    }
    const entry = (0, node_module_1.findSourceMap)(file)?.findEntry(line - 1, column - 1);
    const [source, at] = entry && "originalLine" in entry ? [entry.originalSource, entry.originalLine + 1] : [file, line];
    return [source.startsWith("file:") ? (0, node_url_1.fileURLToPath)(source) : source, at];
}
