// The hook in a Node.js program. It fills a task definition's text and awsx's containers, on their way to the engine.
import { readFileSync } from "node:fs";
import Module from "node:module";
import { isDeepStrictEqual } from "node:util";

import { awsxArguments, Filling, isObject, mapValues, type Output, type Place, type Sdk } from "../filling";
import { CONTAINER_FIELDS } from "../schema";
import { CONTAINERS, fieldName, memberOf, type Shape, takesText } from "../shapes";
import { canHideFromClosures, hideFromClosures, standsFor } from "./closures";
import { findOwnFrames } from "./frames";
import { send } from "./notes";
import {
    BUILDERS,
    Evaluation,
    type Func,
    HOOKS_PLACEHOLDER,
    recordingApply,
    recordingBuilder,
    replaying,
} from "./recipes";
import { findSkippedLines, markAsUsed, watchApply } from "./skipped";

type Exports = Record<string, unknown>;
type Note = (event: string, more?: object) => boolean;

export interface Settings {
    replay: boolean;
    notes: string; // the file that `why` reads them from
    runPath: string | null; // the user's own runner
}

const SDK_FILE = /[\\/]@pulumi[\\/]pulumi[\\/]index\.js$/;
// Classic awsx builds the text in the program's process, with callbacks of its own that only join values.
const CLASSIC_AWSX_FILE = /[\\/]@pulumi[\\/]awsx[\\/](classic[\\/])?ecs[\\/](container|taskDefinition)\.js$/;
const REGISTER_RESOURCE = /^function \w+\(res, parent, t, name, custom, remote, newDependency, props\b/;
const CALLS = ["invoke", "invokeSingle", "invokeOutput", "invokeSingleOutput", "call", "callSingle"];

const TEXT_INPUT: Shape = { kind: "object", fields: { containerDefinitions: CONTAINERS } };
// awsx passes a container's name on to the service, where no placeholder may go.
const AWSX_CONTAINER: Shape = {
    kind: "object",
    fields: Object.fromEntries(Object.entries(CONTAINER_FIELDS).filter(([name]) => name !== "name")),
};
const AWSX_INPUTS = awsxArguments(AWSX_CONTAINER);
const TYPES: Record<string, string> = { string: "string", integer: "number", boolean: "boolean" };

const classicAwsx: string[] = [];

/** Hooks each copy of the SDK as soon as it is loaded, before anything can take a reference to its functions. */
export function hookEachSdk(settings: Settings): void {
    hideFromClosures();
    process.on("exit", () => send(settings.notes, { event: "skipped", lines: findSkippedLines() }));
    const prototype = Module.prototype as unknown as { load(this: Module, file: string): unknown };
    const load = prototype.load;
    prototype.load = function (file) {
        const result = load.call(this, file);
        try {
            if (SDK_FILE.test(file)) {
                hook(this, settings);
            } else if (CLASSIC_AWSX_FILE.test(file)) {
                classicAwsx.push(readFileSync(file, "utf8"));
            }
        } catch {
            // `why` notices that the hook sent no notes.
        }
        return result;
    };
}

/** Wraps the functions of one copy of the SDK. It changes nothing unless the SDK is as expected. */
function hook(index: Module, settings: Settings): void {
    const sdk: Sdk = index.exports;
    const names = ["./output", "./runtime/resource", "./runtime/rpc", "./runtime/invoke"];
    const [outputs, resources, rpc, calls] = names.map((name): Exports => index.require(name));
    const needed = [...BUILDERS.map((name) => outputs[name]), rpc.deserializeProperties, rpc.deserializeProperty];
    const isKnown = REGISTER_RESOURCE.test(String(resources.registerResource)) && needed.every(Boolean);
    if (!isKnown || !canHideFromClosures(index)) {
        return;
    }
    // Replaces a function in its module, and in each index that holds a copy of it. A getter there needs no change.
    const wrap = (name: string, wrapper: (original: Func) => Func, owner: Exports, ...copies: object[]) => {
        const wrapped = typeof owner[name] === "function" && standsFor(owner[name], wrapper(owner[name] as Func));
        for (const each of wrapped ? [owner, ...copies] : []) {
            if (Object.getOwnPropertyDescriptor(each, name)?.writable) {
                (each as Exports)[name] = wrapped;
            }
        }
    };
    wrap("apply", (apply) => watchApply(recordingApply(sdk, apply)), (outputs.Output as Func).prototype);
    BUILDERS.forEach((name) => wrap(name, (build) => recordingBuilder(sdk, build, name), outputs, sdk));
    wrap("registerResource", (register) => wrapRegister(sdk, register, settings), resources, sdk.runtime);
    for (const name of ["registerResource", "readResource"]) {
        wrap(name, forbidInReplay, resources, sdk.runtime);
    }
    CALLS.forEach((name) => wrap(name, (call) => forbidInReplay(watchArguments(sdk, call)), calls, sdk.runtime));

    // A placeholder that comes back from the engine, as an output or to a transform, is made unknown again.
    const veil = (value: unknown): unknown => {
        if (typeof value === "string") {
            return value.includes(HOOKS_PLACEHOLDER) ? rpc.unknownValue : value;
        }
        return Array.isArray(value) ? value.map(veil) : isObject(sdk, value) ? mapValues(value, veil) : value;
    };
    const veilStruct = (struct: unknown) => {
        const plain = veil((struct as { toJavaScript(): unknown }).toJavaScript());
        return Object.create(struct as object, { toJavaScript: { value: () => plain } });
    };
    wrap(
        "deserializeProperty",
        (read) =>
            (value, ...rest) =>
                read(veil(value), ...rest),
        rpc,
    );
    wrap(
        "deserializeProperties",
        (read) =>
            (struct, ...rest) =>
                read(veilStruct(struct), ...rest),
        rpc,
    );
}

/** Wraps a call to a provider, whose arguments count as inputs. */
function watchArguments(sdk: Sdk, call: Func): Func {
    return (...args) => {
        markAsUsed(sdk, args[1]);
        return call(...args);
    };
}

function forbidInReplay(call: Func): Func {
    return (...args) => {
        if (replaying.getStore()) {
            // The parent must forget the refused resource, or whatever depends on the parent would wait for it.
            (args[1] as { __childResources?: Set<unknown> } | undefined)?.__childResources?.delete(args[0]);
            throw new Error("A callback that runs on placeholders may not make a resource or call a provider.");
        }
        return call(...args);
    };
}

/**
 * Fills the unknown values in a resource's inputs, and notes the lines that make it.
 * This comes after the program's own transformations, so none of them sees a placeholder.
 */
function wrapRegister(sdk: Sdk, register: Func, { replay, notes }: Settings): Func {
    return (...args) => {
        const [, parent, type, name, , remote, , props] = args as [
            ...[unknown, { __pulumiType?: string } | undefined, string, string, boolean, boolean],
            ...[unknown, Exports],
        ];
        const note: Note = (event, more) => send(notes, { event, type, name, ...more });
        const isClassic = parent?.__pulumiType?.startsWith("awsx:x:ecs:") === true;
        const isTrusted = (callback: Func) => isClassic && classicAwsx.some((text) => text.includes(String(callback)));
        const look = (output: Output, shape: Shape, place: Place) =>
            lookInside(sdk, output, shape, { place, replay, note, isTrusted });
        markAsUsed(sdk, props);
        const filler = new Filling(sdk, HOOKS_PLACEHOLDER, look);
        if (type === "aws:ecs/taskDefinition:TaskDefinition") {
            args[7] = filler.filled(props, TEXT_INPUT);
        } else if (remote && type.startsWith("awsx:ecs:")) {
            args[7] = filler.filled(props, AWSX_INPUTS);
        }
        note("made", { frames: findOwnFrames() });
        return register(...args);
    };
}

interface Context {
    place: Place;
    replay: boolean;
    note: Note;
    isTrusted: (callback: Func) => boolean;
}

/** Gives an unknown Output's value with placeholders for its unknown parts, or leaves it unknown. */
async function lookInside(sdk: Sdk, output: Output, shape: Shape, { place, replay, note, isTrusted }: Context) {
    const attempt = async (mayRun: Context["isTrusted"]) => {
        const evaluation = new Evaluation(sdk, mayRun);
        const made = await evaluation.value(output);
        try {
            return { evaluation, made, ...makeUsable(sdk, made, shape, evaluation.ranACallback) };
        } catch {
            return { evaluation, made, value: undefined, isWhole: false };
        }
    };
    let best = await attempt(isTrusted);
    if (!best.isWhole && best.evaluation.skippedACallback) {
        const replayed = replay ? await attempt(() => true) : undefined;
        if (replayed?.value !== undefined) {
            // Without the note, `why` would take what the replay made for certain.
            const places = findReplayedPlaces(sdk, best.made, replayed.made, shape, place);
            best = note("replayed", { places }) ? replayed : best;
        } else if (!replay) {
            note("callback");
        }
    }
    if (best.value === undefined) {
        note("unfit");
        return sdk.unknown;
    }
    return best.evaluation.isSecret ? sdk.secret(best.value) : best.value;
}

/**
 * Lists the places where a replay made something else than the evaluation without callbacks.
 * A map's keys may be secret, and these places go into a file, so no map is entered.
 */
function findReplayedPlaces(sdk: Sdk, plain: unknown, replayed: unknown, shape: Shape, place: Place): Place[] {
    if (shape === CONTAINERS && typeof replayed === "string") {
        try {
            [plain, replayed] = [JSON.parse(plain as string), JSON.parse(replayed)];
        } catch {
            return [place];
        }
    }
    const [before, after] = [plain, replayed];
    if (shape.kind === "object" && isObject(sdk, before) && isObject(sdk, after)) {
        return Object.keys(after).flatMap((key) => {
            const [name, member] = [fieldName(shape, key), memberOf(shape, key)];
            return name && member ? findReplayedPlaces(sdk, before[key], after[key], member, [...place, name]) : [];
        });
    }
    if (shape.kind === "array" && Array.isArray(before) && Array.isArray(after)) {
        return after.flatMap((each, at) => findReplayedPlaces(sdk, before[at], each, shape.item as Shape, [...place, at]));
    }
    return isDeepStrictEqual(before, after) ? [] : [place];
}

/**
 * Turns what an evaluation made into what the provider can read, or throws. The containers as a whole are a JSON text.
 * `isWhole` says that no list of variables needed a stand-in.
 */
function makeUsable(sdk: Sdk, made: unknown, shape: Shape, strict: boolean): { value: unknown; isWhole: boolean } {
    let isWhole = true;
    const standIns = new Filling(sdk, HOOKS_PLACEHOLDER);
    const unfit = () => {
        throw new Error("The provider could not read this.");
    };
    // `strict` refuses every value of a wrong type, since a callback may have made it from a placeholder.
    // It also refuses an object with the placeholder's letters under numbered keys, which comes of spreading that text.
    const fit = (value: unknown, shape: Shape): unknown => {
        if (typeof value === "string" && value.includes(HOOKS_PLACEHOLDER) && !takesText(shape)) {
            const standIn = standIns.standIn(shape);
            isWhole = false;
            return value !== HOOKS_PLACEHOLDER || standIn === sdk.unknown ? unfit() : standIn;
        }
        if (Array.isArray(value) && shape.kind === "array") {
            return value.map((entry) => fit(entry, shape.item as Shape));
        }
        if (isObject(sdk, value) && (shape.kind === "object" || shape.kind === "map")) {
            const hasUnknownName = shape === AWSX_CONTAINER && String(value.name).includes(HOOKS_PLACEHOLDER);
            return hasUnknownName || (strict && value[0] === HOOKS_PLACEHOLDER[0])
                ? unfit()
                : mapValues(value, (item, key) => {
                      const member = memberOf(shape, key);
                      return member ? fit(item, member) : item;
                  });
        }
        return strict && value !== undefined && value !== null && typeof value !== TYPES[shape.kind] ? unfit() : value;
    };
    if (shape !== CONTAINERS) {
        const value = fit(made, shape);
        return { value, isWhole };
    }
    const containers: unknown = JSON.parse(made as string);
    if (!Array.isArray(containers) || !containers.length || !containers.every((each) => isObject(sdk, each))) {
        unfit();
    }
    const value = fit(containers, shape);
    return { value: isWhole ? made : JSON.stringify(value), isWhole };
}
