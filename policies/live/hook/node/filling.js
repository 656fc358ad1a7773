// Generated from typescript/src by `make generate`. Do not edit.
"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.Filling = exports.ANY_CONTAINERS = exports.PLACEHOLDER = void 0;
exports.awsxArguments = awsxArguments;
exports.applyEvenIfUnknown = applyEvenIfUnknown;
exports.isObject = isObject;
exports.mapValues = mapValues;
exports.shapeOfContainers = shapeOfContainers;
const schema_1 = require("./schema");
const shapes_1 = require("./shapes");
exports.PLACEHOLDER = "(known after up)";
exports.ANY_CONTAINERS = { kind: "map", item: shapes_1.CONTAINER };
function awsxArguments(container) {
    const fields = { container, containers: { kind: "map", item: container } };
    return { kind: "object", fields: { ...fields, taskDefinitionArgs: { kind: "object", fields } } };
}
function applyEvenIfUnknown(output, func) {
    return output.apply(func, true);
}
function isObject(sdk, value) {
    const isSpecial = Array.isArray(value) || value instanceof Promise || sdk.Output.isInstance(value);
    return typeof value === "object" && value !== null && !isSpecial && !sdk.Resource.isInstance(value);
}
function mapValues(object, change) {
    return Object.fromEntries(Object.entries(object).map(([key, item]) => [key, change(item, key)]));
}
function shapeOfContainers(sdk, value) {
    if (Array.isArray(value)) {
        return shapes_1.CONTAINERS;
    }
    const entries = isObject(sdk, value) ? Object.entries(value) : [];
    const isContainer = entries.some(([key, item]) => (0, shapes_1.fieldName)(shapes_1.CONTAINER, key) && !isObject(sdk, item));
    return isContainer ? shapes_1.CONTAINER : { kind: "map", item: shapes_1.CONTAINER };
}
class Filling {
    sdk;
    placeholder;
    lookInside;
    constructor(sdk, placeholder = exports.PLACEHOLDER, lookInside) {
        this.sdk = sdk;
        this.placeholder = placeholder;
        this.lookInside = lookInside;
    }
    filled(value, expected, place = []) {
        if (value instanceof Promise) {
            return value.then((resolved) => this.filled(resolved, expected, place));
        }
        if (this.sdk.Output.isInstance(value)) {
            return applyEvenIfUnknown(value, (resolved) => this.result(resolved, value, expected, place));
        }
        const shape = expected === exports.ANY_CONTAINERS ? shapeOfContainers(this.sdk, value) : expected;
        if (shape.kind === "array") {
            const fill = (entry, index) => this.filled(entry, shape.item, [...place, index]);
            return Array.isArray(value) ? value.map(fill) : value;
        }
        if (!isObject(this.sdk, value) || !(shape.item || shape.fields)) {
            return value;
        }
        return mapValues(value, (item, key) => {
            const member = (0, shapes_1.memberOf)(shape, key);
            return member ? this.filled(item, member, [...place, (0, shapes_1.fieldName)(shape, key) ?? key]) : item;
        });
    }
    standIn(shape) {
        if (shape === schema_1.CONTAINER_FIELDS.environment || shape === schema_1.CONTAINER_FIELDS.secrets) {
            return [mapValues(shape.item?.fields ?? {}, () => this.placeholder)];
        }
        return (0, shapes_1.takesText)(shape) ? this.placeholder : this.sdk.unknown;
    }
    result(resolved, output, shape, place) {
        if (!this.sdk.containsUnknowns(resolved)) {
            return this.filled(resolved, shape, place);
        }
        return this.lookInside && !(0, shapes_1.takesText)(shape) ? this.lookInside(output, shape, place) : this.standIn(shape);
    }
}
exports.Filling = Filling;
