// Watches the SDK in a unit test, to learn how each resource's inputs were made. It changes no value.
import { AsyncLocalStorage } from "node:async_hooks";

import type { Sdk } from "../filling";
import { BUILDERS, type Func, recordingApply, recordingBuilder } from "../hook/recipes";

type Exports = Record<string, unknown>;

const INVOKES = ["invoke", "invokeSingle", "invokeOutput", "invokeSingleOutput"];

/** While a resource is being registered, its inputs as the program gave them, with their Outputs. */
export const givenInputs = new AsyncLocalStorage<Exports>();

/** What provider functions returned, which the mocks' `call` answers: each promise, and each Output's `promise`. */
export const invokeResults = new WeakSet<object>();

/** Loads a module of the SDK late, because the mock resources of this package need no Pulumi. */
// eslint-disable-next-line @typescript-eslint/no-require-imports
export const load = (module = "") => require(`@pulumi/pulumi${module && "/"}${module}`);

/** Starts recording. Call it once for each copy of the SDK. */
export function recordOutputs(sdk: Sdk): void {
    const outputs = load("output");
    wrap("apply", (apply) => recordingApply(sdk, apply), outputs.Output.prototype);
    for (const name of BUILDERS) {
        wrap(name, (build) => recordingBuilder(sdk, build, name), outputs, sdk);
    }
    for (const name of INVOKES) {
        wrap(name, recordingInvoke, load("runtime/invoke"), sdk.runtime);
    }
    wrap("registerResource", recordingInputs, load("runtime/resource"), sdk.runtime);
}

function recordingInvoke(invoke: Func): Func {
    return (...args) => {
        const result = invoke(...args);
        invokeResults.add((result as { promise?: object }).promise ?? (result as object));
        return result;
    };
}

function recordingInputs(register: Func): Func {
    return (...args) => {
        const [, , , , , , , props] = args;
        return givenInputs.run(props as Exports, () => register(...args));
    };
}

/** Replaces a function in its module, and in each index that copied it. An index with a getter follows by itself. */
function wrap(name: string, wrapper: (original: Func) => Func, owner: Exports, ...indexes: object[]): void {
    if (typeof owner[name] !== "function") {
        return; // an older SDK
    }
    // The SDK serialises all that a dynamic provider names, and would fail on the record of Outputs.
    const wrapped = Object.assign(wrapper(owner[name] as Func), { doNotCapture: true });
    for (const each of [owner, ...indexes]) {
        if (Object.getOwnPropertyDescriptor(each, name)?.writable) {
            (each as Exports)[name] = wrapped;
        }
    }
}
