// Finds the callbacks that a preview skipped, and in which the program may make resources.
// A callback counts if the program's own file gave it to `apply`, its result reaches no input of a resource or of an
// invoke, and its text does not show that it only computes a value.
import { isObject, type Sdk } from "../filling";
import { mayMakeResources } from "./callbackText";
import { captureCallSites, findOwnLines, type SourceLine } from "./frames";
import { type Func, type Recipe, recipeOf, replaying } from "./recipes";

const callbacks: { recipe: Recipe; caller: NodeJS.CallSite[] }[] = [];
/** Everything that an input is made from, recipes included. */
const used = new WeakSet<object>();

/** Wraps the recording `apply`, and remembers from where each callback was given to it. */
export function watchApply(apply: Func): Func {
    return function watching(this: unknown, ...args) {
        const made = apply.apply(this, args);
        const recipe = recipeOf(made);
        const runsWithUnknowns = args[1];
        if (recipe && !runsWithUnknowns && !replaying.getStore()) {
            callbacks.push({ recipe, caller: captureCallSites(1, watching) });
        }
        return made;
    };
}

/** Marks all that an input is made from. A promise is followed once it resolves; the SDK reports its failure. */
export function markAsUsed(sdk: Sdk, value: unknown): void {
    if (typeof value !== "object" || value === null || used.has(value)) {
        return;
    }
    used.add(value);
    const ignore = () => undefined;
    if (sdk.Output.isInstance(value)) {
        const recipe = recipeOf(value);
        if (recipe) {
            used.add(recipe);
            markAsUsed(sdk, recipe.source);
            const { isKnown } = value as unknown as { isKnown: Promise<boolean> };
            isKnown.then(() => markAsUsed(sdk, recipe.returned)).catch(ignore);
        }
    } else if (value instanceof Promise) {
        value.then((resolved) => markAsUsed(sdk, resolved)).catch(ignore);
    } else if (Array.isArray(value) || isObject(sdk, value)) {
        // A getter is the program's own code, so it is left unread.
        for (const field of Object.values(Object.getOwnPropertyDescriptors(value))) {
            markAsUsed(sdk, field.value);
        }
    }
}

/** Lists the line of each callback that counts. It is right only once the program has ended. */
export function findSkippedLines(): SourceLine[] {
    return callbacks
        .filter(({ recipe }) => !("returned" in recipe) && !used.has(recipe))
        .flatMap(({ recipe, caller }) => findOwnLines(caller).filter(() => mayMakeResources(recipe.make)));
}
