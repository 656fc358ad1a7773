// Puts a placeholder in place of each unknown string of a program's containers, for the helpers and for `why`'s hook.
// The SDK is a parameter, because the hook must use the copy that the program has loaded.
import type * as pulumi from "@pulumi/pulumi";

import { CONTAINER_FIELDS } from "./schema";
import { CONTAINER, CONTAINERS, fieldName, memberOf, type Shape, takesText } from "./shapes";

export type Sdk = typeof pulumi;
export type Output = pulumi.Output<unknown>;

/** A place in a resource's inputs, by index and by the proper names of fields. */
export type Place = (string | number)[];

export const PLACEHOLDER = "(known after up)";

/** One container, or a list or a map of them. Which it is shows only in the value. */
export const ANY_CONTAINERS: Shape = { kind: "map", item: CONTAINER };

/** Returns the shape of an awsx ECS component's arguments, as far as they hold containers. */
export function awsxArguments(container: Shape): Shape {
    const fields: Record<string, Shape> = { container, containers: { kind: "map", item: container } };
    return { kind: "object", fields: { ...fields, taskDefinitionArgs: { kind: "object", fields } } };
}

/** Like `apply`, but runs on an unknown value too. The SDK's typings leave out the parameter for that. */
export function applyEvenIfUnknown(output: Output, func: (resolved: unknown) => unknown): Output {
    return (output as unknown as { apply(func: unknown, runWithUnknowns: boolean): Output }).apply(func, true);
}

/** Whether a value is an object whose fields are data, unlike a resource such as a port mapping's `targetGroup`. */
export function isObject(sdk: Sdk, value: unknown): value is Record<string, unknown> {
    const isSpecial = Array.isArray(value) || value instanceof Promise || sdk.Output.isInstance(value);
    return typeof value === "object" && value !== null && !isSpecial && !sdk.Resource.isInstance(value);
}

export function mapValues<T>(object: object, change: (item: unknown, key: string) => T): Record<string, T> {
    return Object.fromEntries(Object.entries(object).map(([key, item]) => [key, change(item, key)]));
}

export function shapeOfContainers(sdk: Sdk, value: unknown): Shape {
    if (Array.isArray(value)) {
        return CONTAINERS;
    }
    // A map's key may be the name of a field too, but then its value is a container.
    const entries = isObject(sdk, value) ? Object.entries(value) : [];
    const isContainer = entries.some(([key, item]) => fieldName(CONTAINER, key) && !isObject(sdk, item));
    return isContainer ? CONTAINER : { kind: "map", item: CONTAINER };
}

export class Filling {
    constructor(
        private readonly sdk: Sdk,
        private readonly placeholder = PLACEHOLDER,
        /** What to try for an unknown Output where no string can stand. */
        private readonly lookInside?: (output: Output, shape: Shape, place: Place) => unknown,
    ) {}

    /** Copies a value, with a placeholder for each unknown string. Only places that take free text are filled. */
    filled(value: unknown, expected: Shape, place: Place = []): unknown {
        if (value instanceof Promise) {
            return value.then((resolved) => this.filled(resolved, expected, place));
        }
        if (this.sdk.Output.isInstance(value)) {
            // An `apply` keeps the dependencies and the secrecy.
            return applyEvenIfUnknown(value, (resolved) => this.result(resolved, value, expected, place));
        }
        const shape = expected === ANY_CONTAINERS ? shapeOfContainers(this.sdk, value) : expected;
        if (shape.kind === "array") {
            const fill = (entry: unknown, index: number) => this.filled(entry, shape.item as Shape, [...place, index]);
            return Array.isArray(value) ? value.map(fill) : value;
        }
        if (!isObject(this.sdk, value) || !(shape.item || shape.fields)) {
            return value;
        }
        return mapValues(value, (item, key) => {
            const member = memberOf(shape, key);
            return member ? this.filled(item, member, [...place, fieldName(shape, key) ?? key]) : item;
        });
    }

    /** Returns what takes the place of a value of which nothing is known. */
    standIn(shape: Shape): unknown {
        if (shape === CONTAINER_FIELDS.environment || shape === CONTAINER_FIELDS.secrets) {
            return [mapValues(shape.item?.fields ?? {}, () => this.placeholder)];
        }
        // Anywhere else, the provider would refuse a string.
        return takesText(shape) ? this.placeholder : this.sdk.unknown;
    }

    private result(resolved: unknown, output: Output, shape: Shape, place: Place): unknown {
        // The known parts of an unknown value are not to be trusted: another unknown part may look like `undefined`.
        if (!this.sdk.containsUnknowns(resolved)) {
            return this.filled(resolved, shape, place);
        }
        return this.lookInside && !takesText(shape) ? this.lookInside(output, shape, place) : this.standIn(shape);
    }
}
