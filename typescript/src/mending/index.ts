// Mends container definitions, so that ECS stores them as they were sent.
// The cases in test/cases.jsonl check that the results equal Python's.
import * as pulumi from "@pulumi/pulumi";

import { applyEvenIfUnknown, isObject, mapValues, shapeOfContainers } from "../filling";
import type { Container } from "../schema";
import { CONTAINER, CONTAINERS, fieldName } from "../shapes";
import { remakers, underMocks } from "../underMocks";
import { Faults, notAList } from "./faults";
import { type Mend, mendsOf, REMOVE } from "./mends";
import { describeAll, type Finding, formatPath, type Step } from "./messages";
import { Decoded } from "./nodes";
import { veiledPath } from "./secrecy";

/** The containers have a fault that only their author can mend. The message holds no values. */
export class DefinitionError extends Error {
    override readonly name = "DefinitionError";
}

export interface MendingOptions {
    /** The task's network mode. In the mode `host`, each port mapping gets its `hostPort`. */
    networkMode?: pulumi.Input<string | undefined>;
}

/** How one pass over the containers words its messages. */
interface Wording {
    warn: boolean;
    /** Whether the containers hold a secret. Then messages hide their keys and their unusual names. */
    isSecret: boolean;
}

type Members = Record<Step, unknown>;
type Containers = pulumi.Input<readonly pulumi.Input<Container>[]>;

/**
 * Encodes containers as JSON that ECS stores as it was sent. Use it in place of `jsonStringify`; it takes `Output`s.
 *
 * Leaves out variables without a value and exact repeats, and writes out the defaults that ECS would add. Throws
 * `DefinitionError` for any other fault, in a preview too. The result is secret if any input is.
 */
export function containerDefinitions(
    containers: Containers,
    { networkMode }: MendingOptions = {},
): pulumi.Output<string> {
    const given = copied(containers);
    const mend = (known: unknown, mode: unknown, wording: Wording) => {
        const mended = copied(known);
        if (!pulumi.Output.isInstance(mended)) {
            refuseWhatJsonCannotHold(mended, [], wording);
            apply(editsOf(mended, mode, wording), mended as unknown[]);
        }
        return mended;
    };
    // Once now, so that the stack trace of a plain mistake shows the caller's line.
    mend(given, networkMode, { warn: false, isSecret: false });
    return pulumi.jsonStringify(mendLater(mend, given, networkMode)([given, networkMode], []));
}

/**
 * Mends containers for awsx. One container, or a list or a map of them, comes back in the form that it had.
 *
 * A field that holds an `Output` comes back as one.
 */
export function stableContainers<
    T extends pulumi.Input<Container> | Containers | pulumi.Input<Record<string, Container>>,
>(containers: T, { networkMode }: MendingOptions = {}): T {
    const given = copied(containers);
    const isPlain = !hasOutputs([given, networkMode]);
    const mended = stable(given, networkMode, { warn: isPlain, isSecret: false });
    if (isPlain) {
        return mended as T;
    }
    const onceKnown = mendLater(stable, given, networkMode);
    const withOutputs = (container: unknown, path: Step[]) => {
        if (!isObject(pulumi, container)) {
            return hasOutputs(container) ? onceKnown([container, networkMode], path) : container;
        }
        const keyOf = (name: string) =>
            Object.keys(container).find((key) => fieldName(CONTAINER, key) === name) ?? name;
        // What else the mending of a field depends on.
        const needs = {
            [keyOf("portMappings")]: networkMode,
            [keyOf("user")]: container[keyOf("firelensConfiguration")],
        };
        const keys = [...Object.keys(container), keyOf("user")].filter((key) =>
            hasOutputs([container[key], needs[key]]),
        );
        const changes = keys.map((key) => [key, onceKnown([container[key], needs[key]], [...path, key])]);
        return { ...(at(mended, path) as object), ...Object.fromEntries(changes) };
    };
    return eachContainer(given, withOutputs) as T;
}

/**
 * Returns a function that makes an Output for one path of the mended containers.
 *
 * The containers are mended once, as far as they are known when the first of these Outputs' `sources` have settled.
 */
function mendLater(
    mend: (containers: unknown, networkMode: unknown, wording: Wording) => unknown,
    containers: unknown,
    networkMode: unknown,
): (sources: unknown[], path: Step[]) => pulumi.Output<unknown> {
    const wordingOf = async (warn: boolean) => ({ warn, isSecret: await pulumi.isSecret(pulumi.output(containers)) });
    const mendWhatIsKnown = async () => {
        const [known, mode] = [await asFarAsKnown(containers), await asFarAsKnown(networkMode)];
        const wording = await wordingOf(true);
        try {
            return mend(known, mode, wording);
        } catch (error) {
            // In a unit test, an image or an ARN may be missing only because the mocks left it out.
            const resolved = error instanceof DefinitionError ? await underMocks.resolve?.(containers) : undefined;
            if (resolved === undefined) {
                throw error;
            }
            return mend(resolved, mode, wording);
        }
    };
    let mended: Promise<unknown> | undefined;
    return (sources, path) => {
        const callback = async () => at(await (mended ??= mendWhatIsKnown()), path);
        remakers.set(callback, async (resolve) =>
            at(mend(await resolve(containers), await resolve(networkMode), await wordingOf(false)), path),
        );
        // An `apply` keeps the dependencies and the secrecy.
        return applyEvenIfUnknown(pulumi.output(sources), callback);
    };
}

/** Applies `change` to one container, or to each in a list or a map, and keeps that form. */
function eachContainer(containers: unknown, change: (container: unknown, path: Step[]) => unknown): unknown {
    const shape = shapeOfContainers(pulumi, containers);
    if (shape === CONTAINERS) {
        return (containers as unknown[]).map((each, index) => change(each, [index]));
    }
    const isOne = shape === CONTAINER || !isObject(pulumi, containers);
    return isOne ? change(containers, []) : mapValues(containers, (each, key) => change(each, [key]));
}

function stable(containers: unknown, networkMode: unknown, wording: Wording): unknown {
    const mended = copied(containers);
    const [own, sent]: unknown[][] = [[], []];
    eachContainer(mended, (container, path) => {
        own.push(container);
        sent.push(asAwsxSends(container, path));
    });
    refuseWhatJsonCannotHold(sent, [], wording);
    apply(editsOf(sent, networkMode, wording), own);
    return mended;
}

/** Returns a container as awsx would send it: named after its key, and without its port mappings' target groups. */
function asAwsxSends(container: unknown, [key]: Step[]): unknown {
    const sent = copied(container);
    if (!isObject(pulumi, sent)) {
        return sent;
    }
    for (const mapping of Array.isArray(sent.portMappings) ? sent.portMappings : []) {
        if (isObject(pulumi, mapping)) {
            delete mapping.targetGroup;
        }
    }
    return {
        ...sent,
        name: typeof key === "string" ? key : (sent.name ?? (key === undefined ? "container" : undefined)),
    };
}

/** Returns the edits that mend the containers. Throws if a fault has none. */
function editsOf(containers: unknown, networkMode: unknown, { warn, isSecret }: Wording): Mend["edits"] {
    const refuse = (findings: Finding[]) =>
        new DefinitionError(`These container definitions cannot be fixed:\n${describeAll(findings)}`);
    const unreadable = notAList(containers);
    if (unreadable) {
        throw refuse([unreadable]);
    }
    const decoded = new Decoded(containers as unknown[], isSecret);
    const faults = new Faults(decoded);
    const mends = mendsOf({ decoded, networkMode });
    const errors = [...faults.errors(), ...mends.filter(({ edits }) => !edits.length).map(({ finding }) => finding)];
    if (errors.length) {
        throw refuse(errors);
    }
    const warnings = warn ? faults.warnings() : [];
    if (warnings.length) {
        void pulumi.log.warn(describeAll(warnings));
    }
    return mends.flatMap(({ edits }) => edits);
}

/** Makes the edits in place. It works from the end, so that removing an entry moves none that is still to come. */
function apply(edits: Mend["edits"], containers: unknown[]): void {
    const indexOf = ([place]: Mend["edits"][0]) => (typeof place.step === "number" ? place.step : 0);
    for (const [place, value] of [...edits].sort((a, b) => indexOf(b) - indexOf(a))) {
        const parent = at(containers, place.parent?.lineage.map((node) => node.written) ?? []) as Members;
        if (value !== REMOVE) {
            parent[place.written] = value;
        } else if (Array.isArray(parent)) {
            parent.splice(place.step as number, 1);
        } else {
            delete parent[place.written];
        }
    }
}

function at(value: unknown, path: Step[]): unknown {
    return path.reduce(
        (parent, step) => (pulumi.Output.isInstance(parent) ? parent : (parent as Members)?.[step]),
        value,
    );
}

/** Copies lists and objects, which the caller may go on to change. A promise becomes an Output. */
function copied(value: unknown): unknown {
    if (value instanceof Promise) {
        return pulumi.output(value);
    }
    if (Array.isArray(value)) {
        return Array.from(value, copied);
    }
    return isObject(pulumi, value) && !(value instanceof Date) ? mapValues(value, copied) : value;
}

function hasOutputs(value: unknown): boolean {
    const members = Array.isArray(value) || isObject(pulumi, value) ? Object.values(value) : [];
    return value instanceof Promise || pulumi.Output.isInstance(value) || members.some(hasOutputs);
}

/** Copies a value, with each known Output resolved. One that is not known yet stays an Output. */
async function asFarAsKnown(value: unknown): Promise<unknown> {
    if (value instanceof Promise) {
        return asFarAsKnown(await value);
    }
    if (pulumi.Output.isInstance(value)) {
        let known: { value: unknown } | undefined,
            isPartlyKnown = false;
        // An `apply` runs only on a known value, and whether its result is secret is settled either way.
        await pulumi.isSecret(value.apply((each) => void (known = { value: each })));
        const look = (each: unknown) => void (isPartlyKnown = typeof each === "object" && !pulumi.isUnknown(each));
        await pulumi.isSecret(applyEvenIfUnknown(value, look));
        // Behind a callback, or `why` would look into such a list, and report what is mended once all of it is known.
        return known ? asFarAsKnown(known.value) : isPartlyKnown ? value.apply((each) => each) : value;
    }
    if (Array.isArray(value)) {
        return Promise.all(value.map(asFarAsKnown));
    }
    if (!isObject(pulumi, value)) {
        return value;
    }
    const entries = Object.entries(value).map(async ([key, item]) => [key, await asFarAsKnown(item)]);
    return Object.fromEntries(await Promise.all(entries));
}

function refuseWhatJsonCannotHold(value: unknown, path: Step[], wording: Wording): void {
    if (pulumi.Resource.isInstance(value) || value instanceof Date || /^(function|bigint|symbol)$/.test(typeof value)) {
        const kind = typeof value === "object" ? value?.constructor.name : typeof value;
        const place = formatPath(wording.isSecret ? veiledPath(path) : path);
        throw new DefinitionError(`containers${place} is a ${kind}, which JSON cannot hold.`);
    }
    if (Array.isArray(value)) {
        value.forEach((item, index) => refuseWhatJsonCannotHold(item, [...path, index], wording));
    } else if (isObject(pulumi, value)) {
        Object.entries(value).forEach(([key, item]) => refuseWhatJsonCannotHold(item, [...path, key], wording));
    }
}
