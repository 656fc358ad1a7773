// Mock resources, which need no Pulumi at all.
import { type Finding, findingsOf, type Options, type State, withProvider } from "./command";

/** A value that is not known in a preview. One of these in the containers makes the whole text unknown. */
export const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"; // the engine's own mark

/** A mock resource, to pass to `check`. Its fields are not public. */
export interface Mock {
    readonly states: State[];
}

/** The resource's inputs, together with two settings of the mock. */
export interface Inputs {
    [input: string]: unknown;
    /** The version of pulumi-aws, such as "6.66.2". */
    providerVersion?: string;
    ignoreChanges?: readonly string[];
}

/** Makes a mock task definition. `containers` is a list of plain objects, or the text itself. */
export function taskDefinition(
    containers: readonly object[] | string,
    inputs: Inputs & { resourceName?: string } = {},
): Mock {
    const { resourceName = "task", ...others } = inputs;
    const text = typeof containers === "string" ? containers : encode(containers);
    const containerDefinitions = text.includes(UNKNOWN) ? UNKNOWN : text;
    return resource("aws:ecs/taskDefinition:TaskDefinition", resourceName, {
        family: "task",
        ...others,
        containerDefinitions,
    });
}

export function service(inputs: Inputs & { resourceName?: string } = {}): Mock {
    const { resourceName = "service", ...others } = inputs;
    return resource("aws:ecs/service:Service", resourceName, others);
}

export function resource(
    type: string,
    name: string,
    { providerVersion, ignoreChanges = [], ...inputs }: Inputs = {},
): Mock {
    if (providerVersion !== undefined && !/^v?\d+\.\d+/.test(providerVersion)) {
        throw new TypeError(
            `providerVersion must be a version of pulumi-aws, such as "6.66.2", not "${providerVersion}".`,
        );
    }
    if (!Array.isArray(ignoreChanges)) {
        throw new TypeError("ignoreChanges must be a list of paths.");
    }
    const state = {
        urn: `urn:pulumi:stack::project::${type}::${name}`,
        inputs: JSON.parse(encode(inputs)),
        ignoreChanges,
    };
    return { states: withProvider(state, { version: providerVersion }) };
}

/** What a preview of these resources reports. */
export async function check(mocks: readonly Mock[], options: Options = {}): Promise<Finding[]> {
    const all = [mocks].flat();
    if (!all.length || !all.every((mock) => mock?.states)) {
        throw new TypeError(
            "Give `check` a list of one or more mocks, from `taskDefinition`, `service` or `resource`.",
        );
    }
    return findingsOf({ resources: all.flatMap((mock) => mock.states), config: options.config });
}

function encode(value: unknown): string {
    return JSON.stringify(value, function (this: Record<string, { __pulumiOutput?: true } | undefined>, key, item) {
        if (this[key]?.__pulumiOutput || this[key] instanceof Promise) {
            throw new TypeError(
                "A mock takes plain values, or UNKNOWN. To check a program with Outputs, use PolicyMocks.",
            );
        }
        return item;
    });
}
