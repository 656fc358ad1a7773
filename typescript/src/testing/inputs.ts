// Turns a resource's inputs under mocks into what the rules should see: an output that the mocks left out is unknown.
import type { Sdk } from "../filling";
import { HOOKS_PLACEHOLDER as UNKNOWN_PART } from "../hook/recipes";
import { UNKNOWN } from "./mocks";
import { load } from "./recording";
import type { Tracing } from "./tracing";

type Inputs = Record<string, unknown>;

const TEXT_INPUT = "containerDefinitions";
const JSON_STRING = /("(?:[^"\\]|\\.)*")/;

export interface TracedInputs {
    /** As the engine would receive them. */
    inputs: Inputs;
    /** For each input that was not sent, because it was left out as a whole, the mocks' URNs of where it comes from. */
    dependencies: Record<string, string[]>;
    /** Whether a callback of the program built the containers' text from an output that the mocks left out. */
    isTextFromCallback: boolean;
}

/** Traces the inputs that the program gave. Those that owe nothing to the mocks stay as they were `sent`. */
export async function traceInputs(sdk: Sdk, tracing: Tracing, given: Inputs, sent: Inputs): Promise<TracedInputs> {
    const serialize = load("runtime/rpc").serializeProperty;
    const inputs = { ...sent };
    const dependencies: Record<string, string[]> = {};
    let isTextFromCallback = false;
    for (const [name, input] of Object.entries(given)) {
        const { value, mayLackValues } = await tracing.trace(input);
        if (name === TEXT_INPUT) {
            isTextFromCallback = mayLackValues;
        }
        if (tracing.holdsUnknownPart(value) && name !== "id" && name !== "urn") {
            const markUnknown = (leaf: unknown) => (tracing.holdsUnknownPart(leaf) ? UNKNOWN : leaf);
            const isText = name === TEXT_INPUT && typeof value === "string";
            const marked = isText ? asDefinitionText(value) : tracing.mapLeaves(value, markUnknown);
            const isSecret = marked !== UNKNOWN && (await sdk.isSecret(sdk.output(input)));
            inputs[name] = await serialize(name, isSecret ? sdk.secret(marked) : marked);
            if (!(name in sent)) {
                const sources = new Set<{ urn: unknown }>();
                await serialize(name, input, sources);
                dependencies[name] = await serialize(
                    name,
                    Array.from(sources, (source) => source.urn),
                );
            }
        }
    }
    return { inputs, dependencies, isTextFromCallback };
}

/** Quotes each placeholder that stands bare, as for a number. If no list of containers results, the text is unknown. */
function asDefinitionText(text: string): string {
    const quoted = text
        .split(JSON_STRING)
        .map((piece, index) => (index % 2 ? piece : piece.replaceAll(UNKNOWN_PART, `"${UNKNOWN_PART}"`)))
        .join("");
    try {
        return JSON.parse(quoted) === UNKNOWN_PART ? UNKNOWN : quoted;
    } catch {
        return quoted === text ? text : UNKNOWN; // within quotes, no placeholder can have broken the JSON
    }
}
