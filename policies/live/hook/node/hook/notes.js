// Generated from typescript/src by `make generate`. Do not edit.
"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.send = send;
exports.canSendTo = canSendTo;
exports.keepSourceMaps = keepSourceMaps;
exports.usersFrames = usersFrames;
const node_fs_1 = require("node:fs");
const node_module_1 = require("node:module");
const node_path_1 = require("node:path");
const node_url_1 = require("node:url");
const MOST_FRAMES = 50;
const FRAME = /^\s*at (?:async )?(?:[^(]* \()?(.+):(\d+):(\d+)\)?$/;
const HOOK = (0, node_path_1.dirname)(__dirname) + node_path_1.sep;
function send(file, note) {
    return append(file, `${JSON.stringify(note)}\n`);
}
function canSendTo(file) {
    return append(file, "");
}
function append(file, text) {
    try {
        const descriptor = (0, node_fs_1.openSync)(file, node_fs_1.constants.O_WRONLY | node_fs_1.constants.O_APPEND);
        try {
            return (0, node_fs_1.writeSync)(descriptor, text) === Buffer.byteLength(text);
        }
        finally {
            (0, node_fs_1.closeSync)(descriptor);
        }
    }
    catch {
        return false;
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
