// Runs the rules, which are in Python, by calling `ecs-diff-guard mocks` over pipes.
import { execFile } from "node:child_process";

/** A finding, as in the JSON of `ecs-diff-guard check`. */
export interface Finding {
    policy: string;
    level: "mandatory" | "advisory" | "remediate";
    /** The URN. */
    resource: string;
    container: string | null;
    path: string;
    message: string;
    fix: string;
    file: string;
    line: null;
    column: null;
    source: { file: string; line: number } | null;
}

export interface Options {
    /** What a `--policy-pack-config` file holds. */
    config?: object;
}

/** A resource, as a stack export has it. */
export interface State {
    urn: string;
    inputs: Record<string, unknown>;
    provider?: string;
    ignoreChanges?: readonly string[];
    propertyDependencies?: Record<string, string[]>;
}

/** What `ecs-diff-guard mocks` reads. */
export interface Request extends Options {
    resources: State[];
    /** The URNs of resources whose null values may be the mocks' doing, and so are reported as not checked. */
    nullsUnchecked?: string[];
}

interface Answer {
    findings: Finding[];
    resources: { resource: string; reason: string | null }[];
    unchecked: { resource: string; reason: string }[];
}

const INSTALL =
    "Install it with `pipx install /path/to/ecs-diff-guard`, in the same version as this package or a later one, " +
    "or set ECS_DIFF_GUARD_COMMAND to its path.";

/** The states of a resource and of a provider with these settings, which is where the rules look for them. */
export function withProvider(state: State, settings: { version?: string; ignoreTags?: unknown }): State[] {
    const urn = `urn:pulumi:stack::project::pulumi:providers:aws::${encodeURIComponent(JSON.stringify(settings))}`;
    return [
        { urn, inputs: settings },
        { ...state, provider: `${urn}::id` },
    ];
}

function warn(message: string): void {
    process.emitWarning(message, "EcsDiffGuardWarning");
}

export async function findingsOf(request: Request): Promise<Finding[]> {
    const { findings, resources: tasks, unchecked } = await ask(JSON.stringify(request));
    const reported = findings.filter(({ policy }) => policy === "definition-known").map(({ resource }) => resource);
    for (const { resource, reason } of [...tasks, ...unchecked]) {
        if (reason && !reported.includes(resource)) {
            warn(`${resource} was not checked: ${reason}.`);
        }
    }
    return findings;
}

function ask(request: string): Promise<Answer> {
    const command = process.env.ECS_DIFF_GUARD_COMMAND || "ecs-diff-guard";
    return new Promise((resolve, reject) => {
        const child = execFile(command, ["mocks"], { maxBuffer: Infinity }, (error, output, errors) => {
            if (typeof error?.code === "string" || errors.includes("invalid choice") || (!error && output[0] !== "{")) {
                reject(
                    new Error(`The command \`${command}\`, which holds the rules, is missing or too old. ${INSTALL}`),
                );
            } else if (error) {
                reject(new Error(`\`${command}\` failed. ${errors.trim()}`));
            } else {
                if (errors.trim()) {
                    warn(errors.trim());
                }
                resolve(JSON.parse(output));
            }
        });
        child.stdin?.on("error", () => {}); // the callback says why it is gone
        child.stdin?.end(request);
    });
}
