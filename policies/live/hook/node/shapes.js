// Generated from typescript/src by `make generate`. Do not edit.
"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.CONTAINERS = exports.CONTAINER = exports.TEXT = void 0;
exports.takesText = takesText;
exports.fieldName = fieldName;
exports.memberOf = memberOf;
const schema_1 = require("./schema");
exports.TEXT = { kind: "string" };
exports.CONTAINER = { kind: "object", required: schema_1.REQUIRED_FIELDS, fields: schema_1.CONTAINER_FIELDS };
exports.CONTAINERS = { kind: "array", minItems: 1, item: exports.CONTAINER };
function takesText(shape) {
    return shape.kind === "string" && !shape.words;
}
function fieldName(shape, key) {
    return Object.keys(shape.fields ?? {}).find((name) => name.toLowerCase() === key.toLowerCase());
}
function memberOf(shape, key) {
    const name = fieldName(shape, key);
    return shape.item ?? (name === undefined ? undefined : shape.fields?.[name]);
}
