// Generated from typescript/src by `make generate`. Do not edit.
"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.watchApply = watchApply;
exports.markAsUsed = markAsUsed;
exports.findSkippedLines = findSkippedLines;
const filling_1 = require("../filling");
const callbackText_1 = require("./callbackText");
const frames_1 = require("./frames");
const recipes_1 = require("./recipes");
const callbacks = [];
const used = new WeakSet();
function watchApply(apply) {
    return function watching(...args) {
        const made = apply.apply(this, args);
        const recipe = (0, recipes_1.recipeOf)(made);
        const runsWithUnknowns = args[1];
        if (recipe && !runsWithUnknowns && !recipes_1.replaying.getStore()) {
            callbacks.push({ recipe, caller: (0, frames_1.captureCallSites)(1, watching) });
        }
        return made;
    };
}
function markAsUsed(sdk, value) {
    if (typeof value !== "object" || value === null || used.has(value)) {
        return;
    }
    used.add(value);
    const ignore = () => undefined;
    if (sdk.Output.isInstance(value)) {
        const recipe = (0, recipes_1.recipeOf)(value);
        if (recipe) {
            used.add(recipe);
            markAsUsed(sdk, recipe.source);
            const { isKnown } = value;
            isKnown.then(() => markAsUsed(sdk, recipe.returned)).catch(ignore);
        }
    }
    else if (value instanceof Promise) {
        value.then((resolved) => markAsUsed(sdk, resolved)).catch(ignore);
    }
    else if (Array.isArray(value) || (0, filling_1.isObject)(sdk, value)) {
        for (const field of Object.values(Object.getOwnPropertyDescriptors(value))) {
            markAsUsed(sdk, field.value);
        }
    }
}
function findSkippedLines() {
    return callbacks
        .filter(({ recipe }) => !("returned" in recipe) && !used.has(recipe))
        .flatMap(({ recipe, caller }) => (0, frames_1.findOwnLines)(caller).filter(() => (0, callbackText_1.mayMakeResources)(recipe.make)));
}
