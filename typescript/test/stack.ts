// A throw-away stack for an inline program, on the real Pulumi CLI. `make typescript` provides the stand-in plugins.
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

import { automation } from "@pulumi/pulumi";

const PACK = resolve(__dirname, "../../..");

export interface Run {
    error?: string;
    /** As "resource policy level". */
    violations: string[];
    /** As "operation resource". */
    changes: string[];
    /** The inputs of each Create and Update that reached the provider, by the resource's type and name. */
    calls: Record<string, Record<string, string>>;
}

interface Options {
    config?: object;
    plan?: string;
}

export class TestStack {
    private constructor(
        readonly folder: string,
        private readonly stack: automation.Stack,
    ) {}

    static async create(): Promise<TestStack> {
        if (!process.env.STANDIN_FOLDER) {
            throw new Error("Run these tests with `make typescript`, which keeps them offline.");
        }
        const folder = mkdtempSync(join(tmpdir(), "stack-"));
        const envVars = { PULUMI_BACKEND_URL: pathToFileURL(folder).href, STANDIN_FOLDER: folder };
        const args = { projectName: "shop", stackName: "dev", program: async () => {} };
        return new TestStack(folder, await automation.LocalWorkspace.createStack(args, { envVars }));
    }

    preview(program: () => unknown, options: Options = {}): Promise<Run> {
        return this.run("preview", program, options);
    }

    up(program: () => unknown, options: Options = {}): Promise<Run> {
        return this.run("up", program, options);
    }

    /** With secrets encrypted, as they are stored. */
    state(): string {
        return readFileSync(join(this.folder, ".pulumi/stacks/shop/dev.json"), "utf8");
    }

    private async run(command: "preview" | "up", program: () => unknown, { config, plan }: Options): Promise<Run> {
        const [configFile, callsFile] = ["config.json", "calls.jsonl"].map((name) => join(this.folder, name));
        writeFileSync(configFile, JSON.stringify(config ?? {}));
        writeFileSync(callsFile, "");
        const run: Run = { violations: [], changes: [], calls: {} };
        const onEvent = ({ policyEvent, resourcePreEvent }: automation.EngineEvent) => {
            const step = resourcePreEvent?.metadata;
            if (policyEvent) {
                const { resourceUrn, policyName, enforcementLevel } = policyEvent;
                run.violations.push(`${resourceUrn?.split("::").pop()} ${policyName} ${enforcementLevel}`);
            } else if (step && ["create", "update", "replace", "delete"].includes(step.op)) {
                run.changes.push(`${step.op} ${step.urn.split("::").pop()}`);
            }
        };
        const packs = { policyPacks: [PACK], policyPackConfigs: [configFile] };
        await this.stack[command]({ program: async () => void program(), ...packs, plan, onEvent }).catch((error) => {
            run.error = String(error);
        });
        for (const line of readFileSync(callsFile, "utf8").split("\n").filter(Boolean)) {
            const { call, urn, inputs } = JSON.parse(line);
            if (call === "Create" || call === "Update") {
                run.calls[urn.match(/(\w+::[^:]+)$/)[1]] = inputs;
            }
        }
        run.violations.sort();
        return run;
    }
}
