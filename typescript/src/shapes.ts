// The schema of the containers, for code that walks them.
import type * as pulumi from "@pulumi/pulumi";

import { CONTAINER_FIELDS, REQUIRED_FIELDS } from "./schema";

export type Field<T> = pulumi.Input<T | undefined> | pulumi.Input<T> | null;
export type List<T> = readonly Field<T>[];

export interface Shape {
    kind: "object" | "map" | "array" | "string" | "integer" | "boolean";
    fields?: Record<string, Shape>;
    /** The shape of an array's or a map's entries. */
    item?: Shape;
    /** The values that an enum allows. */
    words?: string[];
    required?: string[];
    minimum?: number;
    maximum?: number;
    minItems?: number;
    notBlank?: boolean;
}

export const TEXT: Shape = { kind: "string" };
export const CONTAINER: Shape = { kind: "object", required: REQUIRED_FIELDS, fields: CONTAINER_FIELDS };
export const CONTAINERS: Shape = { kind: "array", minItems: 1, item: CONTAINER };

export function takesText(shape: Shape): boolean {
    return shape.kind === "string" && !shape.words;
}

/** The field that `key` names. The provider takes keys in any letter case. */
export function fieldName(shape: Shape, key: string): string | undefined {
    return Object.keys(shape.fields ?? {}).find((name) => name.toLowerCase() === key.toLowerCase());
}

export function memberOf(shape: Shape, key: string): Shape | undefined {
    const name = fieldName(shape, key);
    return shape.item ?? (name === undefined ? undefined : shape.fields?.[name]);
}
