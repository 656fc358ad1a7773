// Generated from typescript/src by `make generate`. Do not edit.
"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.send = send;
exports.canSendTo = canSendTo;
const node_fs_1 = require("node:fs");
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
