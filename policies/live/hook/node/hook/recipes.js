// Generated from typescript/src by `make generate`. Do not edit.
"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.Evaluation = exports.replaying = exports.BUILDERS = exports.HOOKS_PLACEHOLDER = void 0;
exports.recipeOf = recipeOf;
exports.recordingApply = recordingApply;
exports.recordingBuilder = recordingBuilder;
const node_async_hooks_1 = require("node:async_hooks");
const node_util_1 = require("node:util");
const filling_1 = require("../filling");
exports.HOOKS_PLACEHOLDER = `(${filling_1.PLACEHOLDER})`;
const TEXT_BUILDERS = ["concat", "interpolate", "jsonStringify"];
exports.BUILDERS = ["output", "all", "secret", "unsecret", ...TEXT_BUILDERS];
exports.replaying = new node_async_hooks_1.AsyncLocalStorage();
const MILLISECONDS_FOR_A_CALLBACK = 10_000;
const recipes = new WeakMap();
const internals = (output) => output;
function recipeOf(output) {
    return recipes.get(internals(output).promise);
}
function recordingApply(sdk, apply) {
    return function (...args) {
        const [func, runWithUnknowns] = args;
        const isLiftedProperty = runWithUnknowns && !node_util_1.types.isProxy(this);
        const recipe = { source: this, make: func, callback: isLiftedProperty ? undefined : func };
        const isInAReplay = exports.replaying.getStore();
        const run = (value) => {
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
function recordingBuilder(sdk, build, name) {
    return (...args) => {
        const made = build(...args);
        const make = (given) => build(...given);
        const makesText = TEXT_BUILDERS.includes(name);
        recipes.set(internals(made).promise, { source: copyData(sdk, args), make, builder: name, makesText });
        return made;
    };
}
function copyData(sdk, value, copies = new Map()) {
    if (copies.has(value) || !(Array.isArray(value) || isData(sdk, value))) {
        return copies.get(value) ?? value;
    }
    const copy = Array.isArray(value) ? [] : {};
    copies.set(value, copy);
    for (const key of Object.keys(value)) {
        const field = Object.getOwnPropertyDescriptor(value, key);
        const item = { value: copyData(sdk, field.value, copies), writable: true, configurable: true, enumerable: true };
        Object.defineProperty(copy, key, "value" in field ? item : field);
    }
    return copy;
}
function findFunction(sdk, value) {
    if (Array.isArray(value) || (0, filling_1.isObject)(sdk, value)) {
        return Object.values(value)
            .map((item) => findFunction(sdk, item))
            .find(Boolean);
    }
    return typeof value === "function" ? value : undefined;
}
function isData(sdk, value) {
    const prototype = (0, filling_1.isObject)(sdk, value) ? Object.getPrototypeOf(value) : undefined;
    return prototype === null || prototype === Object.prototype;
}
class Evaluation {
    sdk;
    mayRun;
    isSecret = false;
    ranACallback = false;
    skippedACallback = false;
    done = new Map();
    constructor(sdk, mayRun) {
        this.sdk = sdk;
        this.mayRun = mayRun;
    }
    async value(value) {
        if (this.sdk.Output.isInstance(value)) {
            const key = internals(value).promise;
            if (!this.done.has(key)) {
                this.done.set(key, this.output(internals(value)).catch(() => exports.HOOKS_PLACEHOLDER));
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
            return exports.HOOKS_PLACEHOLDER;
        }
        if (!(0, filling_1.isObject)(this.sdk, value)) {
            return value;
        }
        const entries = Object.entries(value).map(async ([key, item]) => [key, await this.value(item)]);
        return Object.fromEntries(await Promise.all(entries));
    }
    async output(output) {
        const isSecret = await output.isSecret;
        this.isSecret ||= isSecret;
        if (await output.isKnown) {
            return this.value(await output.promise(true));
        }
        const recipe = recipeOf(output);
        if (!recipe) {
            return exports.HOOKS_PLACEHOLDER;
        }
        return "returned" in recipe ? this.value(recipe.returned) : this.followRecipe(recipe);
    }
    allows(callback) {
        const isAllowed = !callback || this.mayRun(callback);
        this.skippedACallback ||= !isAllowed;
        this.ranACallback ||= isAllowed && callback !== undefined;
        return isAllowed;
    }
    async followRecipe({ source, make, callback, makesText }) {
        if (!this.allows(callback)) {
            return exports.HOOKS_PLACEHOLDER;
        }
        const given = copyData(this.sdk, await this.value(source));
        if (makesText && !this.allows(findFunction(this.sdk, given))) {
            return exports.HOOKS_PLACEHOLDER;
        }
        const made = await exports.replaying.run(true, async () => this.value(await awaitInTime(make(given))));
        const isText = typeof made === "string" && (made.includes(exports.HOOKS_PLACEHOLDER) || /^\s*[[{]/.test(made));
        return isText || (typeof made === "object" && made !== null) ? made : exports.HOOKS_PLACEHOLDER;
    }
}
exports.Evaluation = Evaluation;
function awaitInTime(result) {
    return new Promise((resolve, reject) => {
        const timer = setTimeout(reject, MILLISECONDS_FOR_A_CALLBACK);
        Promise.resolve(result)
            .then(resolve, reject)
            .finally(() => clearTimeout(timer));
    });
}
