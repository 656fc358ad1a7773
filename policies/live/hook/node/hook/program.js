// Generated from typescript/src by `make generate`. Do not edit.
"use strict";
var __importDefault = (this && this.__importDefault) || function (mod) {
    return (mod && mod.__esModule) ? mod : { "default": mod };
};
Object.defineProperty(exports, "__esModule", { value: true });
exports.hookEachSdk = hookEachSdk;
const node_fs_1 = require("node:fs");
const node_module_1 = __importDefault(require("node:module"));
const node_util_1 = require("node:util");
const filling_1 = require("../filling");
const schema_1 = require("../schema");
const shapes_1 = require("../shapes");
const closures_1 = require("./closures");
const frames_1 = require("./frames");
const notes_1 = require("./notes");
const recipes_1 = require("./recipes");
const skipped_1 = require("./skipped");
const SDK_FILE = /[\\/]@pulumi[\\/]pulumi[\\/]index\.js$/;
const CLASSIC_AWSX_FILE = /[\\/]@pulumi[\\/]awsx[\\/](classic[\\/])?ecs[\\/](container|taskDefinition)\.js$/;
const REGISTER_RESOURCE = /^function \w+\(res, parent, t, name, custom, remote, newDependency, props\b/;
const CALLS = ["invoke", "invokeSingle", "invokeOutput", "invokeSingleOutput", "call", "callSingle"];
const TEXT_INPUT = { kind: "object", fields: { containerDefinitions: shapes_1.CONTAINERS } };
const AWSX_CONTAINER = {
    kind: "object",
    fields: Object.fromEntries(Object.entries(schema_1.CONTAINER_FIELDS).filter(([name]) => name !== "name")),
};
const AWSX_INPUTS = (0, filling_1.awsxArguments)(AWSX_CONTAINER);
const TYPES = { string: "string", integer: "number", boolean: "boolean" };
const classicAwsx = [];
function hookEachSdk(settings) {
    (0, closures_1.hideFromClosures)();
    process.on("exit", () => (0, notes_1.send)(settings.notes, { event: "skipped", lines: (0, skipped_1.findSkippedLines)() }));
    const prototype = node_module_1.default.prototype;
    const load = prototype.load;
    prototype.load = function (file) {
        const result = load.call(this, file);
        try {
            if (SDK_FILE.test(file)) {
                hook(this, settings);
            }
            else if (CLASSIC_AWSX_FILE.test(file)) {
                classicAwsx.push((0, node_fs_1.readFileSync)(file, "utf8"));
            }
        }
        catch {
        }
        return result;
    };
}
function hook(index, settings) {
    const sdk = index.exports;
    const names = ["./output", "./runtime/resource", "./runtime/rpc", "./runtime/invoke"];
    const [outputs, resources, rpc, calls] = names.map((name) => index.require(name));
    const needed = [...recipes_1.BUILDERS.map((name) => outputs[name]), rpc.deserializeProperties, rpc.deserializeProperty];
    const isKnown = REGISTER_RESOURCE.test(String(resources.registerResource)) && needed.every(Boolean);
    if (!isKnown || !(0, closures_1.canHideFromClosures)(index)) {
        return;
    }
    const wrap = (name, wrapper, owner, ...copies) => {
        const wrapped = typeof owner[name] === "function" && (0, closures_1.standsFor)(owner[name], wrapper(owner[name]));
        for (const each of wrapped ? [owner, ...copies] : []) {
            if (Object.getOwnPropertyDescriptor(each, name)?.writable) {
                each[name] = wrapped;
            }
        }
    };
    wrap("apply", (apply) => (0, skipped_1.watchApply)((0, recipes_1.recordingApply)(sdk, apply)), outputs.Output.prototype);
    recipes_1.BUILDERS.forEach((name) => wrap(name, (build) => (0, recipes_1.recordingBuilder)(sdk, build, name), outputs, sdk));
    wrap("registerResource", (register) => wrapRegister(sdk, register, settings), resources, sdk.runtime);
    for (const name of ["registerResource", "readResource"]) {
        wrap(name, forbidInReplay, resources, sdk.runtime);
    }
    CALLS.forEach((name) => wrap(name, (call) => forbidInReplay(watchArguments(sdk, call)), calls, sdk.runtime));
    const veil = (value) => {
        if (typeof value === "string") {
            return value.includes(recipes_1.HOOKS_PLACEHOLDER) ? rpc.unknownValue : value;
        }
        return Array.isArray(value) ? value.map(veil) : (0, filling_1.isObject)(sdk, value) ? (0, filling_1.mapValues)(value, veil) : value;
    };
    const veilStruct = (struct) => {
        const plain = veil(struct.toJavaScript());
        return Object.create(struct, { toJavaScript: { value: () => plain } });
    };
    wrap("deserializeProperty", (read) => (value, ...rest) => read(veil(value), ...rest), rpc);
    wrap("deserializeProperties", (read) => (struct, ...rest) => read(veilStruct(struct), ...rest), rpc);
}
function watchArguments(sdk, call) {
    return (...args) => {
        (0, skipped_1.markAsUsed)(sdk, args[1]);
        return call(...args);
    };
}
function forbidInReplay(call) {
    return (...args) => {
        if (recipes_1.replaying.getStore()) {
            args[1]?.__childResources?.delete(args[0]);
            throw new Error("A callback that runs on placeholders may not make a resource or call a provider.");
        }
        return call(...args);
    };
}
function wrapRegister(sdk, register, { replay, notes }) {
    return (...args) => {
        const [, parent, type, name, , remote, , props] = args;
        const note = (event, more) => (0, notes_1.send)(notes, { event, type, name, ...more });
        const isClassic = parent?.__pulumiType?.startsWith("awsx:x:ecs:") === true;
        const isTrusted = (callback) => isClassic && classicAwsx.some((text) => text.includes(String(callback)));
        const look = (output, shape, place) => lookInside(sdk, output, shape, { place, replay, note, isTrusted });
        (0, skipped_1.markAsUsed)(sdk, props);
        const filler = new filling_1.Filling(sdk, recipes_1.HOOKS_PLACEHOLDER, look);
        if (type === "aws:ecs/taskDefinition:TaskDefinition") {
            args[7] = filler.filled(props, TEXT_INPUT);
        }
        else if (remote && type.startsWith("awsx:ecs:")) {
            args[7] = filler.filled(props, AWSX_INPUTS);
        }
        note("made", { frames: (0, frames_1.findOwnFrames)() });
        return register(...args);
    };
}
async function lookInside(sdk, output, shape, { place, replay, note, isTrusted }) {
    const attempt = async (mayRun) => {
        const evaluation = new recipes_1.Evaluation(sdk, mayRun);
        const made = await evaluation.value(output);
        try {
            return { evaluation, made, ...makeUsable(sdk, made, shape, evaluation.ranACallback) };
        }
        catch {
            return { evaluation, made, value: undefined, isWhole: false };
        }
    };
    let best = await attempt(isTrusted);
    if (!best.isWhole && best.evaluation.skippedACallback) {
        const replayed = replay ? await attempt(() => true) : undefined;
        if (replayed?.value !== undefined) {
            const places = findReplayedPlaces(sdk, best.made, replayed.made, shape, place);
            best = note("replayed", { places }) ? replayed : best;
        }
        else if (!replay) {
            note("callback");
        }
    }
    if (best.value === undefined) {
        note("unfit");
        return sdk.unknown;
    }
    return best.evaluation.isSecret ? sdk.secret(best.value) : best.value;
}
function findReplayedPlaces(sdk, plain, replayed, shape, place) {
    if (shape === shapes_1.CONTAINERS && typeof replayed === "string") {
        try {
            [plain, replayed] = [JSON.parse(plain), JSON.parse(replayed)];
        }
        catch {
            return [place];
        }
    }
    const [before, after] = [plain, replayed];
    if (shape.kind === "object" && (0, filling_1.isObject)(sdk, before) && (0, filling_1.isObject)(sdk, after)) {
        return Object.keys(after).flatMap((key) => {
            const [name, member] = [(0, shapes_1.fieldName)(shape, key), (0, shapes_1.memberOf)(shape, key)];
            return name && member ? findReplayedPlaces(sdk, before[key], after[key], member, [...place, name]) : [];
        });
    }
    if (shape.kind === "array" && Array.isArray(before) && Array.isArray(after)) {
        return after.flatMap((each, at) => findReplayedPlaces(sdk, before[at], each, shape.item, [...place, at]));
    }
    return (0, node_util_1.isDeepStrictEqual)(before, after) ? [] : [place];
}
function makeUsable(sdk, made, shape, strict) {
    let isWhole = true;
    const standIns = new filling_1.Filling(sdk, recipes_1.HOOKS_PLACEHOLDER);
    const unfit = () => {
        throw new Error("The provider could not read this.");
    };
    const fit = (value, shape) => {
        if (typeof value === "string" && value.includes(recipes_1.HOOKS_PLACEHOLDER) && !(0, shapes_1.takesText)(shape)) {
            const standIn = standIns.standIn(shape);
            isWhole = false;
            return value !== recipes_1.HOOKS_PLACEHOLDER || standIn === sdk.unknown ? unfit() : standIn;
        }
        if (Array.isArray(value) && shape.kind === "array") {
            return value.map((entry) => fit(entry, shape.item));
        }
        if ((0, filling_1.isObject)(sdk, value) && (shape.kind === "object" || shape.kind === "map")) {
            const hasUnknownName = shape === AWSX_CONTAINER && String(value.name).includes(recipes_1.HOOKS_PLACEHOLDER);
            return hasUnknownName || (strict && value[0] === recipes_1.HOOKS_PLACEHOLDER[0])
                ? unfit()
                : (0, filling_1.mapValues)(value, (item, key) => {
                    const member = (0, shapes_1.memberOf)(shape, key);
                    return member ? fit(item, member) : item;
                });
        }
        return strict && value !== undefined && value !== null && typeof value !== TYPES[shape.kind] ? unfit() : value;
    };
    if (shape !== shapes_1.CONTAINERS) {
        const value = fit(made, shape);
        return { value, isWhole };
    }
    const containers = JSON.parse(made);
    if (!Array.isArray(containers) || !containers.length || !containers.every((each) => (0, filling_1.isObject)(sdk, each))) {
        unfit();
    }
    const value = fit(containers, shape);
    return { value: isWhole ? made : JSON.stringify(value), isWhole };
}
