// Remembers how each Output was made, so that an unknown one can be made again from placeholders.
import { AsyncLocalStorage } from "node:async_hooks";
import { types } from "node:util";

import { isObject, type Output, PLACEHOLDER, type Sdk } from "../filling";

/** The hook must tell its own placeholder from the helpers'. */
export const HOOKS_PLACEHOLDER = `(${PLACEHOLDER})`;

/** The SDK's own ways to join values. `secret` and `unsecret` count too, since secrecy is taken from the original. */
const TEXT_BUILDERS = ["concat", "interpolate", "jsonStringify"];
export const BUILDERS = ["output", "all", "secret", "unsecret", ...TEXT_BUILDERS];

export const replaying = new AsyncLocalStorage<true>();

const MILLISECONDS_FOR_A_CALLBACK = 10_000;

export type Func = (...args: unknown[]) => unknown;

/** How an Output was made: `make` of `source`. */
export interface Recipe {
    source: unknown;
    make: (given: unknown) => unknown;
    /** The function that was given to `apply`, unless it is the SDK's own. */
    callback?: Func;
    /** One of `BUILDERS`, unless an `apply` made it. */
    builder?: string;
    makesText?: boolean;
    /** What the callback returned. It is set only once the callback has run on the real value. */
    returned?: unknown;
}

/** What the SDK's typings leave out. */
interface Internals {
    promise(withUnknowns: boolean): Promise<unknown>;
    isKnown: Promise<boolean>;
    isSecret: Promise<boolean>;
}

// The key is an Output's `promise`, since the SDK hands out a proxy but uses the object behind it too.
const recipes = new WeakMap<object, Recipe>();
const internals = (output: unknown) => output as Internals;

/** Returns how an Output was made, if that was recorded. */
export function recipeOf(output: unknown): Recipe | undefined {
    return recipes.get(internals(output).promise);
}

/** Wraps `Output.apply`, so that each Output from it has a recipe. */
export function recordingApply(sdk: Sdk, apply: Func): Func {
    return function (this: Output, ...args) {
        const [func, runWithUnknowns] = args as [Func, boolean | undefined];
        const isLiftedProperty = runWithUnknowns && !types.isProxy(this);
        const recipe: Recipe = { source: this, make: func, callback: isLiftedProperty ? undefined : func };
        const isInAReplay = replaying.getStore();
        const run = (value: unknown) => {
            // The failure of an `apply` that a replayed callback starts must not fail the program.
            const result = isInAReplay ? (async () => func(value))().catch(() => sdk.unknown) : func(value);
            if (!(runWithUnknowns && sdk.containsUnknowns(value))) {
                recipe.returned = result;
            }
            return result;
        };
        const made = apply.call(this, run, runWithUnknowns);
        recipes.set(internals(made).promise, recipe);
        return made;
    };
}

/** Wraps one of `BUILDERS`, so that each Output from it has a recipe. */
export function recordingBuilder(sdk: Sdk, build: Func, name: string): Func {
    return (...args) => {
        const made = build(...args);
        const make = (given: unknown) => build(...(given as unknown[]));
        const makesText = TEXT_BUILDERS.includes(name);
        // A copy, as the program may go on to change its lists.
        recipes.set(internals(made).promise, { source: copyData(sdk, args), make, builder: name, makesText });
        return made;
    };
}

/** Copies lists and plain objects deeply. `copies` ends a cycle, which the SDK allows. */
function copyData(sdk: Sdk, value: unknown, copies = new Map<unknown, object>()): unknown {
    if (copies.has(value) || !(Array.isArray(value) || isData(sdk, value))) {
        return copies.get(value) ?? value;
    }
    const copy = Array.isArray(value) ? [] : {};
    copies.set(value, copy);
    for (const key of Object.keys(value)) {
        // A getter is the program's own code, so it is left unread.
        const field = Object.getOwnPropertyDescriptor(value, key) as PropertyDescriptor;
        const item = { value: copyData(sdk, field.value, copies), writable: true, configurable: true, enumerable: true };
        Object.defineProperty(copy, key, "value" in field ? item : field);
    }
    return copy;
}

/** Finds a function within a value. Making text of the value would run it, such as a replacer, `toJSON` or `toString`. */
function findFunction(sdk: Sdk, value: unknown): Func | undefined {
    if (Array.isArray(value) || isObject(sdk, value)) {
        return Object.values(value)
            .map((item) => findFunction(sdk, item))
            .find(Boolean);
    }
    return typeof value === "function" ? (value as Func) : undefined;
}

function isData(sdk: Sdk, value: unknown): value is Record<string, unknown> {
    const prototype = isObject(sdk, value) ? Object.getPrototypeOf(value) : undefined;
    return prototype === null || prototype === Object.prototype;
}

/** Makes a value followRecipe, with the placeholder wherever that fails or is not allowed. */
export class Evaluation {
    isSecret = false;
    ranACallback = false;
    skippedACallback = false;
    /** The value of each Output so far, so that a callback runs only once. */
    private readonly done = new Map<object, Promise<unknown>>();

    constructor(
        private readonly sdk: Sdk,
        private readonly mayRun: (callback: Func) => boolean,
    ) {}

    async value(value: unknown): Promise<unknown> {
        if (this.sdk.Output.isInstance(value)) {
            const key = internals(value).promise;
            if (!this.done.has(key)) {
                // A callback may throw, since it expected a real value.
                this.done.set(key, this.output(internals(value)).catch(() => HOOKS_PLACEHOLDER));
            }
            return this.done.get(key);
        }
        if (value instanceof Promise) {
            return this.value(await value);
        }
        if (Array.isArray(value)) {
            return Promise.all(value.map((item) => this.value(item)));
        }
        if (this.sdk.isUnknown(value)) {
            return HOOKS_PLACEHOLDER;
        }
        if (!isObject(this.sdk, value)) {
            return value;
        }
        const entries = Object.entries(value).map(async ([key, item]) => [key, await this.value(item)]);
        return Object.fromEntries(await Promise.all(entries));
    }

    private async output(output: Internals): Promise<unknown> {
        const isSecret = await output.isSecret;
        this.isSecret ||= isSecret;
        if (await output.isKnown) {
            return this.value(await output.promise(true));
        }
        const recipe = recipeOf(output);
        if (!recipe) {
            return HOOKS_PLACEHOLDER;
        }
        return "returned" in recipe ? this.value(recipe.returned) : this.followRecipe(recipe);
    }

    private allows(callback: Func | undefined): boolean {
        const isAllowed = !callback || this.mayRun(callback);
        this.skippedACallback ||= !isAllowed;
        this.ranACallback ||= isAllowed && callback !== undefined;
        return isAllowed;
    }

    private async followRecipe({ source, make, callback, makesText }: Recipe): Promise<unknown> {
        if (!this.allows(callback)) {
            return HOOKS_PLACEHOLDER;
        }
        const given = copyData(this.sdk, await this.value(source));
        if (makesText && !this.allows(findFunction(this.sdk, given))) {
            return HOOKS_PLACEHOLDER;
        }
        const made = await replaying.run(true, async () => this.value(await awaitInTime(make(given))));
        // A result without the placeholder, such as its length or a slice of it, is not the real value either.
        const isText = typeof made === "string" && (made.includes(HOOKS_PLACEHOLDER) || /^\s*[[{]/.test(made));
        return isText || (typeof made === "object" && made !== null) ? made : HOOKS_PLACEHOLDER;
    }
}

function awaitInTime(result: unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
        const timer = setTimeout(reject, MILLISECONDS_FOR_A_CALLBACK);
        Promise.resolve(result)
            .then(resolve, reject)
            .finally(() => clearTimeout(timer));
    });
}
