// Follows a value back through its Outputs, and puts a placeholder wherever it comes from an output that the mocks left
// out. None of the program's `apply` callbacks runs again.
import { isObject, mapValues, type Sdk } from "../filling";
import { HOOKS_PLACEHOLDER as UNKNOWN_PART, type Recipe, recipeOf } from "../hook/recipes";
import { remakers } from "../underMocks";
import { invokeResults } from "./recording";

/** What the SDK's typings leave out of an Output. */
interface Internals {
    promise(withUnknowns?: boolean): Promise<unknown>;
    isKnown: Promise<boolean>;
    allResources(): Promise<Set<object>>;
}

export interface Traced {
    value: unknown;
    /** Whether something that is missing in the value may be missing only because of the mocks. */
    mayLackValues: boolean;
}

const LEFT_OUT: Traced = { value: UNKNOWN_PART, mayLackValues: false };
const STARTS_AS_JSON = /^\s*[[{]/;

export class Tracing {
    /** Whether a callback of the program returned a list or an object whose unset values were taken for unknown. */
    hasAssumed = false;
    private readonly done = new Map<object, Promise<Traced>>();

    constructor(
        private readonly sdk: Sdk,
        /** What to make of an unset value in a list or an object that a callback built from a left-out output. */
        private readonly unsetInCallbacks: "unknown" | "kept" = "unknown",
    ) {}

    /** Returns the plain value. `ancestors` ends a cycle, which a callback may return. */
    async trace(value: unknown, ancestors: unknown[] = []): Promise<Traced> {
        if (this.sdk.Output.isInstance(value)) {
            const output = value as unknown as Internals;
            if (!this.done.has(output.promise)) {
                this.done.set(output.promise, this.traceOutput(output));
            }
            return this.done.get(output.promise) as Promise<Traced>;
        }
        if (value instanceof Promise) {
            return invokeResults.has(value) ? fromMocks(await value) : this.trace(await value, ancestors);
        }
        if (this.sdk.isUnknown(value)) {
            return LEFT_OUT;
        }
        if (!this.hasMembers(value) || ancestors.includes(value)) {
            return { value: ancestors.includes(value) ? undefined : value, mayLackValues: false };
        }
        const keys = Object.keys(value);
        const members = await Promise.all(Object.values(value).map((item) => this.trace(item, [...ancestors, value])));
        const values = members.map((member) => member.value);
        return {
            value: Array.isArray(value) ? values : Object.fromEntries(keys.map((key, index) => [key, values[index]])),
            mayLackValues: members.some((member) => member.mayLackValues),
        };
    }

    /** Returns the value for the helpers, which take an Output for a part that is not known yet. */
    async resolveForHelpers(given: unknown): Promise<unknown> {
        const { value } = await this.trace(given);
        return this.mapLeaves(value, (leaf) => (this.holdsUnknownPart(leaf) ? this.sdk.output(leaf) : leaf));
    }

    /** Returns a copy of a plain value, with `change` applied to all that is neither a list nor an object. */
    mapLeaves(value: unknown, change: (leaf: unknown) => unknown): unknown {
        if (!this.hasMembers(value)) {
            return change(value);
        }
        const changeMember = (item: unknown) => this.mapLeaves(item, change);
        return Array.isArray(value) ? value.map(changeMember) : mapValues(value, changeMember);
    }

    holdsUnknownPart(value: unknown): boolean {
        return this.hasMembers(value)
            ? Object.values(value).some((item) => this.holdsUnknownPart(item))
            : typeof value === "string" && value.includes(UNKNOWN_PART);
    }

    private hasMembers(value: unknown): value is object {
        return Array.isArray(value) || isObject(this.sdk, value);
    }

    private async traceOutput(output: Internals): Promise<Traced> {
        const recipe = recipeOf(output);
        if (!recipe) {
            return this.traceOrigin(output);
        }
        const source = await this.trace(recipe.source);
        const isAffected = source.mayLackValues || this.holdsUnknownPart(source.value);
        if (recipe.callback) {
            return this.traceCallback(recipe, source, isAffected);
        }
        if (recipe.makesText) {
            const text = isAffected ? (recipe.make(source.value) as Internals) : output;
            // In JSON, a member's text is only a string. Joined to other text, it may be a part of the definition.
            const mayLackValues = source.mayLackValues && recipe.builder !== "jsonStringify";
            return { value: await text.promise(), mayLackValues };
        }
        if (recipe.builder) {
            return { ...source, value: (source.value as unknown[])[0] }; // the others only wrap their argument
        }
        // What remains is a property that was read from an Output.
        if (typeof source.value === "string" && this.holdsUnknownPart(source.value)) {
            return LEFT_OUT;
        }
        const member = recipe.make(source.value);
        return source.mayLackValues ? fromMocks(member) : { value: member, mayLackValues: false };
    }

    /** Traces an Output that nothing is known to have made: mostly, one of a resource or of a provider function. */
    private async traceOrigin(output: Internals): Promise<Traced> {
        if (!(await output.isKnown)) {
            return LEFT_OUT;
        }
        const { value } = await this.trace(await output.promise());
        const isFromMocks = invokeResults.has(output.promise) || (await output.allResources()).size > 0;
        return isFromMocks ? fromMocks(value) : { value, mayLackValues: false };
    }

    private async traceCallback(recipe: Recipe, source: Traced, isAffected: boolean): Promise<Traced> {
        const remake = remakers.get(recipe.callback as object);
        if (remake && isAffected) {
            // A helper removes what has no value, so its first result may lack what the mocks left out.
            const remade = await this.trace(remake((value) => new Tracing(this.sdk).resolveForHelpers(value)));
            return { value: remade.value, mayLackValues: false };
        }
        if (!("returned" in recipe)) {
            return LEFT_OUT; // it never ran, as its source is unknown
        }
        const result = await this.trace(recipe.returned);
        if (!isAffected) {
            return result;
        }
        if (this.hasMembers(result.value)) {
            return { value: this.mapLeaves(result.value, (leaf) => this.doubt(leaf)), mayLackValues: true };
        }
        if (typeof result.value === "string" && STARTS_AS_JSON.test(result.value)) {
            return { value: withoutUndefined(result.value), mayLackValues: true };
        }
        const isLeftOut = this.holdsUnknownPart(source.value) || isUnset(result.value);
        return isLeftOut ? LEFT_OUT : { value: withoutUndefined(result.value), mayLackValues: false };
    }

    /** Changes one value in what a callback built from a left-out output. */
    private doubt(leaf: unknown): unknown {
        if (isUnset(leaf) && this.unsetInCallbacks === "unknown") {
            this.hasAssumed = true;
            return UNKNOWN_PART;
        }
        return withoutUndefined(leaf);
    }
}

/** Traces what the mocks answered. They may have left out all of it, or any member of it. */
function fromMocks(value: unknown): Traced {
    return isUnset(value) ? LEFT_OUT : { value, mayLackValues: typeof value === "object" };
}

function isUnset(value: unknown): boolean {
    return value === undefined || value === null || Number.isNaN(value);
}

/** Replaces the word that JavaScript writes into text for a missing value. */
function withoutUndefined(value: unknown): unknown {
    return typeof value === "string" ? value.replaceAll("undefined", UNKNOWN_PART) : value;
}
