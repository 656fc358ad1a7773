// Generated from typescript/src by `make generate`. Do not edit.
"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.keepSourceMaps = keepSourceMaps;
exports.findOwnFrames = findOwnFrames;
exports.captureCallSites = captureCallSites;
exports.findOwnLines = findOwnLines;
const node_module_1 = require("node:module");
const node_path_1 = require("node:path");
const node_url_1 = require("node:url");
const MOST_FRAMES = 50;
const HOOK = (0, node_path_1.dirname)(__dirname) + node_path_1.sep;
function keepSourceMaps() {
    process.setSourceMapsEnabled?.(true);
}
function findOwnFrames() {
    return findOwnLines(captureCallSites(MOST_FRAMES, findOwnFrames));
}
function captureCallSites(most, callee) {
    const { stackTraceLimit, prepareStackTrace } = Error;
    const holder = {};
    try {
        Error.stackTraceLimit = most;
        Error.prepareStackTrace = (_, sites) => sites;
        Error.captureStackTrace(holder, callee);
        return Array.isArray(holder.stack) ? holder.stack : [];
    }
    finally {
        Error.stackTraceLimit = stackTraceLimit;
        Error.prepareStackTrace = prepareStackTrace;
    }
}
function findOwnLines(sites) {
    return sites.flatMap((site) => {
        const file = site.getFileName();
        const place = file && isOwn(toPath(file)) ? mapToSource(file, site) : undefined;
        return place && isOwn(place[0]) ? [place] : [];
    });
}
function mapToSource(file, site) {
    const line = site.getLineNumber() ?? 1;
    const column = site.getColumnNumber() ?? 1;
    const map = (0, node_module_1.findSourceMap)(file);
    if (!map) {
        return [toPath(file), line];
    }
    const entry = map.findEntry(line - 1, column - 1);
    return "originalSource" in entry && entry.originalSource
        ? [toPath(entry.originalSource), entry.originalLine + 1]
        : undefined;
}
function toPath(file) {
    return file.startsWith("file:") ? (0, node_url_1.fileURLToPath)(file) : file;
}
function isOwn(path) {
    return (0, node_path_1.isAbsolute)(path) && !path.startsWith(HOOK) && !path.includes(`${node_path_1.sep}node_modules${node_path_1.sep}`);
}
