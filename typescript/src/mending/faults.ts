// What the policies `container-schema` and `unknown-fields` report: the errors, and the warnings.
import type { Shape } from "../shapes";
import { closest, cutName, type Finding, listed } from "./messages";
import { type Decoded, kindOf, type Node, TOO_NEW } from "./nodes";

const PROVIDER_REFUSES = "The provider cannot read this, so the deployment fails";
const UP_FAILS = "The task definition cannot be registered, so `pulumi up` fails";
const MAX_SUGGESTIONS = 100;
const FOUND = {
    string: "a string",
    integer: "a number",
    fraction: "a number with a decimal point or an exponent",
    boolean: "a boolean",
    array: "a list",
    object: "an object",
    null: "null",
};
const EXPECTED = {
    string: ["a string", "write it as a string, in quotes"],
    integer: ["a whole number", "write a whole number, without quotes or a decimal point"],
    boolean: ["a boolean", "write `true` or `false`, without quotes"],
    array: ["a list", "write a list"],
    object: ["an object", "write an object"],
    map: ["an object", "write an object whose values are strings"],
};
// Mix-ups that no likeness of spelling would explain, by the list that the entry stands in.
const MIX_UPS = new Map([
    ["environment key", "name"],
    ["secrets value", "valueFrom"],
]);
const TASK_INPUTS = "executionRoleArn family networkMode requiresCompatibilities runtimePlatform taskRoleArn volumes";

/** Says why a value is no list of containers at all, or returns undefined if it is one. */
export function notAList(value: unknown): Finding | undefined {
    const fault = (problem: string, fix: string) => ({
        problem: `containerDefinitions ${problem}`,
        consequence: "It cannot be deployed as it is",
        fix,
    });
    const keys = [value].flat().map((each) => (kindOf(each) === "object" ? Object.keys(each as object) : []));
    const has = (each: string[], ...names: string[]) => each.some((key) => names.includes(key.toLowerCase()));
    if (keys.some((each) => has(each, "containerdefinitions", "taskdefinition") && !has(each, "name"))) {
        const fix = "pass only its `containerDefinitions` list, and give the other fields as inputs of the resource";
        return fault("is not a list of containers: this is a whole task definition", fix);
    }
    if (typeof value === "string" && /^\s*[[{"]/.test(value)) {
        return fault("is a JSON string, not a list: this was encoded twice", "encode the list only once");
    }
    if (kindOf(value) === "object") {
        return fault("is one object, not a list of containers", "put the container in a list: `[{...}]`");
    }
    const fix = "pass a JSON list with one object for each container";
    return Array.isArray(value) ? undefined : fault("is not a list of containers", fix);
}

export class Faults {
    private readonly later: (() => Finding)[] = [];
    private readonly oddWords: Node[] = [];
    /** The dropped keys that were meant for a missing field, and are reported with it. */
    private readonly misspelt = new Set<Node>();

    /** Marks every faulty place. Findings are worded later, since they name only sound containers and variables. */
    constructor(private readonly decoded: Decoded) {
        this.check(decoded.root);
    }

    errors(): Finding[] {
        return this.later.map((finding) => finding());
    }

    warnings(): Finding[] {
        const dropped = this.decoded.dropped.flatMap((key, index) =>
            this.misspelt.has(key) || standsForAValue(key) ? [] : droppedKey(key, index < MAX_SUGGESTIONS),
        );
        const repeated = this.decoded.repeated
            .filter((node) => !node.parent?.lineage.some((above) => above.isRepeated))
            .map((node) => {
                const consequence = "The provider keeps the last plain value, and merges objects and lists";
                return node.finding(`${node} is written more than once`, consequence, "write the key once");
            });
        const odd = this.oddWords.map((node) => {
            const words = node.shape?.words as string[];
            const meant = closest(node.value as string, words);
            return node.finding(
                `${node} is not a value that this pack knows`,
                "The provider sends it as it is, and ECS refuses it unless it is a new one",
                meant ? `did you mean \`${meant}\`?` : `write ${listed(words, "or")}`,
            );
        });
        return [...dropped, ...repeated, ...odd];
    }

    private check(node: Node): void {
        const shape = node.shape as Shape;
        const impossible = node.known && this.impossible(node, shape);
        if (node.mistyped || impossible) {
            node.faulty = true;
            this.later.push(() =>
                impossible ? node.finding(`${node} ${impossible[0]}`, UP_FAILS, impossible[1]) : wrongType(node),
            );
        } else if (node.known) {
            this.checkRequired(node, shape);
            const order = shape.fields ? Object.keys(shape.fields) : [...node.children.keys()];
            order.flatMap((step) => node.children.get(step) ?? []).forEach((child) => this.check(child));
        }
    }

    /** Returns the problem and the fix, if the schema rules this value out. */
    private impossible(node: Node, { words, minimum, maximum, minItems, notBlank }: Shape): string[] | undefined {
        const [text, value] = [node.value as string, node.value as number];
        if (words && !words.includes(text)) {
            const word = words.find((word) => word.toLowerCase() === text.toLowerCase());
            if (node.step === "versionConsistency" || (node.step !== "protocol" && word)) {
                const problem = word ? "is in the wrong letter case" : "is not a value that the provider accepts";
                return [problem, `write ${listed(word ? [word] : words, "or")}`];
            }
            // Any other may be newer than the schema. The mending speaks of the protocol.
            this.oddWords.push(...(node.step === "protocol" ? [] : [node]));
        } else if (minItems && node.children.size < minItems) {
            return ["is an empty list", "add a container"];
        } else if (notBlank && !/\S/.test(text)) {
            return ["is blank", "fill it in"];
        } else if (value < (minimum ?? -Infinity) || value > (maximum ?? Infinity)) {
            const bound = value < (minimum ?? -Infinity) ? `at least ${minimum}` : `at most ${maximum}`;
            return [`is ${value}, which is impossible`, `write a number of ${bound}`];
        }
        return undefined;
    }

    private checkRequired(node: Node, shape: Shape): void {
        const missing = (shape.required ?? []).filter((name) => node.get(name).absent);
        if (!missing.length) {
            return;
        }
        const candidates = this.decoded.dropped.slice(0, MAX_SUGGESTIONS).filter((key) => key.parent === node);
        const strays = missing.flatMap((name) => candidates.find((key) => meantField(key) === name) ?? []);
        strays.forEach((key) => this.misspelt.add(key));
        missing.forEach((name) => node.children.set(name, Object.assign(node.get(name), { faulty: true })));
        const keys = strays.map((key) => cutName(key.step as string));
        const named = node.isSecret ? "another key" : listed(keys);
        const instead = keys.length ? `, in place of ${named}, which the provider drops` : "";
        const hint = keys.join() === "value" ? ". A plain value belongs in `environment`" : "";
        const fix = `set ${listed(missing)}${instead}${hint}`;
        this.later.push(() => node.finding(`${node} has no ${listed(missing, "or")}`, UP_FAILS, fix));
    }
}

function wrongType(node: Node): Finding {
    const shape = node.shape as Shape;
    const found = node.mistyped ?? "null";
    if (found === "integer" && shape.kind === "integer") {
        return node.finding(`${node} is too large for the provider's integers`, PROVIDER_REFUSES, "correct the number");
    }
    const [expected, write] = EXPECTED[shape.kind];
    const fields = Object.keys((shape.item ?? shape).fields ?? {}).slice(0, 2);
    const such = fields.length ? `${shape.item ? " of objects" : ""} with fields such as ${listed(fields)}` : "";
    const fix = found === "null" ? "leave the entry out" : write + such;
    return node.finding(`${node} is ${FOUND[found]}, but must be ${expected}`, PROVIDER_REFUSES, fix);
}

/** The name of the container's list whose entry holds this key. */
function listOf(key: Node): string {
    return key.lineage.length === 4 ? `${key.lineage[1].step}` : "";
}

function meantField(key: Node): string | undefined {
    const written = key.step as string;
    const fields = Object.keys(key.parent?.shape?.fields ?? {});
    return MIX_UPS.get(`${listOf(key)} ${written.toLowerCase()}`) ?? closest(written, fields);
}

/** Whether a stray key is in a variable without a value. The mending says what to do with that key. */
function standsForAValue(key: Node): boolean {
    const entry = key.parent as Node;
    return listOf(key) === "environment" && entry.get("value").absent && entry.get("name").given;
}

function droppedKey(key: Node, suggest: boolean): Finding {
    const written = key.step as string;
    if (written.toLowerCase() === TOO_NEW.toLowerCase() && key.parent?.shape?.fields?.[TOO_NEW]) {
        return key.finding(
            `${key} is newer than every provider build that this pack was measured on`,
            "Those builds drop it silently",
            "check that ECS stored it, and upgrade pulumi-aws if not",
        );
    }
    const meant = suggest ? meantField(key) : undefined;
    let fix = meant ? `did you mean \`${meant}\`?` : "remove it";
    if (key.lineage.length === 2 && TASK_INPUTS.split(" ").includes(written)) {
        fix = `\`${written}\` is an input of the task definition, not of a container; set it there`;
    } else if (listOf(key) === "environment" && written.toLowerCase() === "valuefrom") {
        fix = "remove it, or move the entry to `secrets`";
    }
    return key.finding(
        `${key} is not a field that ECS has there`,
        "The provider drops it silently, so it has no effect",
        fix,
    );
}
