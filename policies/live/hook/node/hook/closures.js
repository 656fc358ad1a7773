// Generated from typescript/src by `make generate`. Do not edit.
"use strict";
var __importDefault = (this && this.__importDefault) || function (mod) {
    return (mod && mod.__esModule) ? mod : { "default": mod };
};
Object.defineProperty(exports, "__esModule", { value: true });
exports.standsFor = standsFor;
exports.canHideFromClosures = canHideFromClosures;
exports.hideFromClosures = hideFromClosures;
const node_fs_1 = require("node:fs");
const node_module_1 = __importDefault(require("node:module"));
const node_path_1 = require("node:path");
const SERIALISER = (0, node_path_1.join)("runtime", "closure", "createClosure.js");
const ENTRANCE = /function getOrCreateEntryAsync\(obj,[^)]*\) \{/;
const originals = new WeakMap();
function standsFor(original, wrapper) {
    originals.set(wrapper, originalOf(original));
    return wrapper;
}
function originalOf(value) {
    return originals.get(value) ?? value;
}
function canHideFromClosures(index) {
    return ENTRANCE.test((0, node_fs_1.readFileSync)((0, node_path_1.join)((0, node_path_1.dirname)(index.filename), SERIALISER), "utf8"));
}
function hideFromClosures() {
    const prototype = node_module_1.default.prototype;
    const compile = prototype._compile;
    prototype._compile = function (text, file, ...rest) {
        if (file.endsWith(SERIALISER)) {
            Object.assign(this, { originalOf });
            text = text.replace(ENTRANCE, "$& obj = module.originalOf(obj);");
        }
        return compile.call(this, text, file, ...rest);
    };
}
