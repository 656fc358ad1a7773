// What the newest provider makes of the containers, as a tree. It decodes as Go does: keys in any letter case, no
// nulls, and every spelling of one key into the same field. So each step takes `writes`, all the values for one place.
import * as pulumi from "@pulumi/pulumi";

import { PLACEHOLDER } from "../filling";
import { CONTAINERS, fieldName, type Shape } from "../shapes";
import { cutName, type Finding, formatPath, printable, type Step } from "./messages";
import { veiledName, veiledPath } from "./secrecy";

/** The newest provider build that was measured drops this field of the schema. */
export const TOO_NEW = "sharingStrategy";

const ALWAYS_SENT = ["softLimit", "hardLimit", "size"];
// These are no pointers in AWS's Go SDK, so a null leaves them as they are.
const PLAIN_INTEGERS = [...ALWAYS_SENT, "cpu"];
const ZERO: Record<string, unknown> = { object: {}, string: "", integer: 0 };
const INTEGER_LIMIT = 2 ** 31;

export type Kind = "string" | "integer" | "fraction" | "boolean" | "array" | "object" | "null";

export class Node {
    /** A string, a number or a boolean; an Output that is not known yet; or true for a list or an object. */
    value: unknown;
    /** What stands here, if the provider cannot read that. */
    mistyped?: Kind;
    /** Set where the schema is broken. The mending passes over such a place. */
    faulty = false;
    isRepeated = false;
    /** Whether the containers hold a secret. Then a message hides their keys and their unusual names. */
    isSecret: boolean;
    readonly children = new Map<Step, Node>();

    constructor(
        readonly shape: Shape | undefined,
        readonly parent?: Node,
        /** The key or index in its parent. `step` has a field's proper name, and `written` the user's spelling. */
        readonly step: Step = "",
        public written: Step = step,
    ) {
        this.isSecret = parent?.isSecret ?? false;
    }

    get(name: string): Node {
        const child = this.children.get(name) ?? new Node(this.shape?.fields?.[name], this, name);
        child.faulty ||= !this.absent && !this.known;
        return child;
    }

    get entries(): Node[] {
        return this.known ? [...this.children.values()] : [];
    }

    get absent(): boolean {
        return this.value === undefined && !this.mistyped && !this.faulty;
    }

    /** Whether this holds the placeholder of `previewable`. */
    get unknown(): boolean {
        return typeof this.value === "string" && this.value.includes(PLACEHOLDER) && pulumi.runtime.isDryRun();
    }

    get known(): boolean {
        return this.value !== undefined && !this.faulty && !this.unknown && !pulumi.Output.isInstance(this.value);
    }

    get given(): boolean {
        return this.known || this.unknown;
    }

    get text(): string | undefined {
        return this.known && typeof this.value === "string" ? this.value : undefined;
    }

    /** The text of a `name`, as far as a message may hold it. */
    get asName(): string | undefined {
        return this.text && this.isSecret ? veiledName(this.text) : this.text;
    }

    /** The nodes from the container down to this one. */
    get lineage(): Node[] {
        return this.parent ? [...this.parent.lineage, this] : [];
    }

    /** Its path as it is written, and never its value. */
    toString(): string {
        const [container, list, entry, ...below] = this.lineage;
        if (!list) {
            return container ? "the container" : "containerDefinitions";
        }
        const written = this.lineage.map((node) => node.written);
        const path = formatPath((this.isSecret ? veiledPath(written) : written).slice(1));
        const isVariable = entry && (list.step === "environment" || list.step === "secrets");
        const isItsValue = below.length === 1 && (this.step === "value" || this.step === "valueFrom");
        const name = isVariable && (!below.length || isItsValue) ? entry.get("name").asName : undefined;
        return name ? `${path} (${printable(cutName(name))})` : path;
    }

    finding(problem: string, consequence: string, fix: string): Finding {
        const [container] = this.lineage;
        const name = container?.get("name").asName;
        return { container: container && (name ? cutName(name) : `[${container.step}]`), problem, consequence, fix };
    }
}

export class Decoded {
    readonly root = new Node(CONTAINERS);
    /** The keys that name no field, each as a child that its parent does not have. */
    readonly dropped: Node[] = [];
    readonly repeated: Node[] = [];

    constructor(containers: unknown[], isSecret: boolean) {
        this.root.isSecret = isSecret;
        this.read(this.root, [containers], true);
    }

    private read(node: Node, writes: unknown[], isPointer: boolean): Node {
        const shape = node.shape as Shape;
        let kept: unknown[] = [];
        for (const write of writes) {
            const kind = kindOf(write);
            if (pulumi.Output.isInstance(write)) {
                return Object.assign(node, { value: write });
            } else if (kind === "null") {
                kept = isPointer ? [] : kept;
            } else if (kind !== (shape.kind === "map" ? "object" : shape.kind) || isTooLarge(write)) {
                return Object.assign(node, { mistyped: kind });
            } else {
                kept.push(write);
            }
        }
        if (kept.length && shape.kind === "object") {
            this.readObject(node, kept as object[]);
        } else if (kept.length && shape.kind === "array") {
            this.readArray(node, kept as unknown[][]);
        } else if (kept.length && shape.kind === "map") {
            this.readMap(node, kept as object[]);
        }
        node.value = kept.length && (shape.item || shape.fields) ? true : kept.at(-1);
        return node;
    }

    private readObject(node: Node, writes: object[]): void {
        const shape = node.shape as Shape;
        const byField = new Map<string, [Node, unknown[]]>();
        for (const [key, value] of writes.flatMap(Object.entries).filter(([, value]) => value !== undefined)) {
            const name = fieldName(shape, key);
            if (name === undefined || name === TOO_NEW) {
                if (value !== null && !this.dropped.some((each) => each.parent === node && each.step === key)) {
                    this.dropped.push(new Node(undefined, node, key));
                }
                continue;
            }
            const [child, values] = byField.get(name) ?? [new Node(shape.fields?.[name], node, name), []];
            if (values.length && !child.isRepeated) {
                this.repeated.push(Object.assign(child, { isRepeated: true }));
            }
            byField.set(name, [Object.assign(child, { written: key }), [...values, value]]);
        }
        for (const [name, [child, values]] of byField) {
            const isPlain = child.shape?.words !== undefined || PLAIN_INTEGERS.includes(name);
            this.read(child, values, !isPlain);
            child.value = isPlain && child.value === "" ? undefined : child.value;
            node.children.set(name, child);
        }
        for (const name of ALWAYS_SENT.filter((name) => shape.fields?.[name] && !node.children.get(name)?.mistyped)) {
            const child = node.children.get(name) ?? new Node(shape.fields?.[name], node, name);
            node.children.set(name, Object.assign(child, { value: child.value ?? 0 }));
        }
    }

    private readArray(node: Node, all: unknown[][]): void {
        // An empty list discards what came before it.
        const lastEmpty = all.slice(0, -1).reduce((last, write, index) => (write.length ? last : index), -1);
        const writes = all.slice(lastEmpty + 1);
        const item = node.shape?.item as Shape;
        const dropsEmpty = item.kind === "object" && node.lineage.length === 2;
        for (const index of (writes.at(-1) as unknown[]).keys()) {
            const values = writes.filter((write) => index < write.length).map((write) => write[index]);
            const entry = this.read(new Node(item, node, index), values, false);
            if (entry.absent && !node.parent) {
                entry.mistyped = "null";
            } else if (entry.absent && !dropsEmpty) {
                this.read(entry, [ZERO[item.kind]], true);
            }
            if (!(dropsEmpty && isZero(entry))) {
                node.children.set(index, entry);
            }
        }
    }

    private readMap(node: Node, writes: object[]): void {
        for (const [key, value] of writes.flatMap(Object.entries).filter(([, value]) => value !== undefined)) {
            if (!node.children.get(key)?.mistyped) {
                node.children.set(key, this.read(new Node(node.shape?.item, node, key), [value ?? ""], true));
            }
        }
    }
}

/** Returns the kind that a value has in JSON, where NaN is null. */
export function kindOf(value: unknown): Kind {
    if (value === null || value === undefined || (typeof value === "number" && !Number.isFinite(value))) {
        return "null";
    }
    if (typeof value === "number") {
        return Number.isInteger(value) ? "integer" : "fraction";
    }
    return Array.isArray(value) ? "array" : (typeof value as Kind);
}

function isTooLarge(value: unknown): boolean {
    return typeof value === "number" && (value >= INTEGER_LIMIT || value < -INTEGER_LIMIT);
}

function isZero(entry: Node): boolean {
    const fields = [...entry.children.values()].filter((field) => !field.absent);
    const isEmpty = fields.every((field) => PLAIN_INTEGERS.includes(field.step as string) && field.value === 0);
    return entry.absent || (entry.value === true && isEmpty);
}
