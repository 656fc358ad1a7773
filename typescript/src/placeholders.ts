// Puts a placeholder in place of each unknown string, in a preview only, so that the pack can check all the rest.
import * as pulumi from "@pulumi/pulumi";

import { CONTAINER_FIELDS } from "./freeText";
import type { Place } from "./places";

const PLACEHOLDER = "(known after up)";

const CONTAINER: Place = { fields: CONTAINER_FIELDS };
const TASK_ARGUMENTS = { container: CONTAINER, containers: { map: CONTAINER } };
const AWSX_ARGUMENTS: Place = { fields: { ...TASK_ARGUMENTS, taskdefinitionargs: { fields: TASK_ARGUMENTS } } };

/** One container, or a list or a map of them. Which it is shows only in the value. */
type Expected = Place | "containers";

/** `text`, or the placeholder while it is unknown. For a value that goes into an `apply` or a template. */
export function orPlaceholder<Text extends pulumi.Input<string | undefined>>(text: Text): Text {
    return isOn() ? (filled(text, "text") as Text) : text;
}

/**
 * A container, or a list or a map of them, with the placeholder for each unknown string.
 *
 * The result has the same shape, for `jsonStringify` or for awsx. Only places that take free text are filled.
 */
export function previewable<Containers extends object>(containers: Containers): Containers {
    return isOn() ? (filled(containers, "containers") as Containers) : containers;
}

/** Applies `previewable` to every awsx ECS component that is made after this call. */
export function previewAwsxContainers(): void {
    if (isOn()) {
        // Not a `transform`: one that returns a component's props breaks awsx if they hold a secret and a target group.
        pulumi.runtime.registerStackTransformation(({ type, props, opts }) =>
            type.startsWith("awsx:ecs:") ? { props: filled(props, AWSX_ARGUMENTS) as pulumi.Inputs, opts } : undefined,
        );
    }
}

/** An update plan would hold the placeholder and refuse the real value. PULUMI_EXPERIMENTAL always makes one. */
function isOn(): boolean {
    const plans = /^(1|true)$/i.test(process.env.PULUMI_EXPERIMENTAL ?? "");
    const switchedOff = process.env.ECS_DIFF_GUARD_PLACEHOLDERS?.toLowerCase() === "off";
    return pulumi.runtime.isDryRun() && !plans && !switchedOff;
}

function filled(value: unknown, expected: Expected): unknown {
    if (value instanceof Promise) {
        return value.then((resolved) => filled(resolved, expected));
    }
    if (pulumi.Output.isInstance(value)) {
        // An `apply` keeps the dependencies and the secrecy. The SDK's typings leave out its second parameter, which
        // makes it run on an unknown value too.
        const output = value as { apply(func: (resolved: unknown) => unknown, runWithUnknowns: boolean): unknown };
        // The known parts of an unknown value are not to be trusted: another unknown part may look like `undefined`.
        const fill = (known: unknown) => (pulumi.containsUnknowns(known) ? standIn(expected) : filled(known, expected));
        return output.apply(fill, true);
    }
    const place = expected === "containers" ? placeOfContainers(value) : expected;
    if (place === "text") {
        return value;
    }
    if ("list" in place) {
        return Array.isArray(value) ? value.map((entry) => filled(entry, place.list)) : value;
    }
    if (!isObject(value)) {
        return value;
    }
    // What is not listed stays as it is, and so do resources such as a port mapping's `targetGroup`.
    const entries = Object.entries(value).map(([key, item]) => {
        const member = "map" in place ? place.map : fieldOf(place.fields, key);
        return [key, member ? filled(item, member) : item];
    });
    return Object.fromEntries(entries);
}

function standIn(expected: Expected): unknown {
    if (expected === CONTAINER_FIELDS.environment) {
        return [{ name: PLACEHOLDER, value: PLACEHOLDER }];
    }
    if (expected === CONTAINER_FIELDS.secrets) {
        return [{ name: PLACEHOLDER, valueFrom: PLACEHOLDER }];
    }
    // Anywhere else, the provider would refuse a string.
    return expected === "text" ? PLACEHOLDER : pulumi.unknown;
}

function placeOfContainers(value: unknown): Place {
    if (Array.isArray(value)) {
        return { list: CONTAINER };
    }
    // A map's key may be the name of a field too, but then its value is a container.
    const entries = isObject(value) ? Object.entries(value) : [];
    const isContainer = entries.some(([key, item]) => fieldOf(CONTAINER_FIELDS, key) && !isObject(item));
    return isContainer ? CONTAINER : { map: CONTAINER };
}

/** The provider takes keys in any letter case. */
function fieldOf(fields: Record<string, Place>, key: string): Place | undefined {
    const name = key.toLowerCase();
    return Object.keys(fields).includes(name) ? fields[name] : undefined;
}

function isObject(value: unknown): value is object {
    const isSpecial = Array.isArray(value) || value instanceof Promise || pulumi.Output.isInstance(value);
    return typeof value === "object" && value !== null && !isSpecial && !pulumi.Resource.isInstance(value);
}
