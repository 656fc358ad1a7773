// Runs the policies on what a program registers under `pulumi.runtime.setMocks`.
import type * as pulumi from "@pulumi/pulumi";

import type { Sdk } from "../filling";
import { underMocks } from "../underMocks";
import { type Finding, findingsOf, type Options, type State, withProvider } from "./command";
import { traceInputs } from "./inputs";
import { givenInputs, load, recordOutputs } from "./recording";
import { Tracing } from "./tracing";

/** The SDK's `RegisterResourceRequest`. */
interface Request {
    getType(): string;
    getName(): string;
    getParent(): string;
    getProvider(): string;
    getVersion(): string;
    getIgnorechangesList(): string[];
    getObject(): { toJavaScript(): Record<string, unknown> } | undefined;
    getPropertydependenciesMap(): {
        forEach(visit: (sources: { getUrnsList(): string[] }, name: string) => void): void;
    };
}

interface Monitor {
    mocks: unknown;
    newUrn(parent: string, type: string, name: string): string;
    registerResource(request: Request, callback: unknown): unknown;
}

/** A resource that the program made. */
interface Registration {
    state: State;
    /** Its inputs as the program gave them, with their Outputs. */
    given: Record<string, unknown>;
    providerSettings: Parameters<typeof withProvider>[1];
}

const HOLDS_CONTAINERS = /(^|\$)(awsx:ecs:|aws:ecs\/taskDefinition:)[^$]*$/;

const watched = new WeakSet<object>();

/** Wraps your `Mocks`. Pass it to `pulumi.runtime.setMocks`, and then import the program. */
export class PolicyMocks implements pulumi.runtime.Mocks {
    /** Each resource's state, by the URN that the mocks gave, which keeps the stack's type and drops grandparents. */
    private readonly registered = new Map<string, State>();
    private readonly registrations: Registration[] = [];

    constructor(
        private readonly mocks: pulumi.runtime.Mocks,
        private readonly options: Options = {},
    ) {
        // `newResource` is not told of a resource's options, parent or dependencies. The request holds them.
        const monitor: Monitor = load("runtime/mocks").MockMonitor.prototype;
        if (!watched.has(monitor)) {
            watched.add(monitor);
            const sdk: Sdk = load();
            recordOutputs(sdk);
            underMocks.resolve = async (value) =>
                load("runtime/settings").getMonitor()?.mocks instanceof PolicyMocks
                    ? new Tracing(sdk).resolveForHelpers(value)
                    : undefined;
            const register = monitor.registerResource;
            monitor.registerResource = function (request, callback) {
                if (this.mocks instanceof PolicyMocks) {
                    this.mocks.record(request, this.newUrn(request.getParent(), request.getType(), request.getName()));
                }
                return register.call(this, request, callback);
            };
        }
    }

    newResource(args: pulumi.runtime.MockResourceArgs): ReturnType<pulumi.runtime.Mocks["newResource"]> {
        return this.mocks.newResource(args);
    }

    call(args: pulumi.runtime.MockCallArgs): ReturnType<pulumi.runtime.Mocks["call"]> {
        return this.mocks.call(args);
    }

    /** Waits for the whole program, and checks it. Throws if it made no ECS resource. */
    async findings(): Promise<Finding[]> {
        for (let seen = -1; seen < this.registered.size;) {
            seen = this.registered.size;
            await load("runtime/settings").waitForRPCs();
            await new Promise((resolve) => setTimeout(resolve)); // an `apply` may go on to make more
        }
        if (!this.registrations.some(({ state }) => /\becs\b/.test(state.urn.split("::")[2]))) {
            throw new Error(
                "The program registered nothing of ECS. Call `setMocks` with these mocks before you import it.",
            );
        }
        const { findings, assumed } = await this.check("unknown", []);
        // A callback may build only a part, such as the variables. Its unset values were taken for unknown, so that the
        // rest is checked in full. It takes a second check to learn which of them could have been faults.
        if (assumed.length) {
            const places = new Set(findings.map(placeOf));
            const isNew = (each: Finding) => each.policy === "definition-known" && !places.has(placeOf(each));
            findings.push(...(await this.check("kept", assumed)).findings.filter(isNew));
        }
        return findings;
    }

    /** Runs the rules. `assumed` has the URNs in whose containers an unset value was taken for unknown. */
    private async check(unsetInCallbacks: "unknown" | "kept", doubtful: string[]) {
        const sdk: Sdk = load();
        const resources: State[] = [];
        const nullsUnchecked = [...doubtful];
        const assumed: string[] = [];
        const inOrder = [...this.registrations].sort((a, b) => a.state.urn.localeCompare(b.state.urn));
        for (const { state, given, providerSettings } of inOrder) {
            const tracing = new Tracing(sdk, unsetInCallbacks);
            const { inputs, dependencies, isTextFromCallback } = await traceInputs(sdk, tracing, given, state.inputs);
            const propertyDependencies = { ...state.propertyDependencies };
            for (const [input, urns] of Object.entries(dependencies)) {
                propertyDependencies[input] = urns.map((urn) => this.engineUrn(urn));
            }
            resources.push(...withProvider({ ...state, inputs, propertyDependencies }, providerSettings));
            if (isTextFromCallback) {
                nullsUnchecked.push(state.urn);
            }
            if (tracing.hasAssumed && HOLDS_CONTAINERS.test(state.urn.split("::")[2])) {
                assumed.push(state.urn);
            }
        }
        return { findings: await findingsOf({ resources, nullsUnchecked, config: this.options.config }), assumed };
    }

    private engineUrn(mockUrn: string): string {
        return this.registered.get(mockUrn)?.urn ?? mockUrn;
    }

    private record(request: Request, mockUrn: string): void {
        const runtime: typeof pulumi.runtime = load("runtime");
        const [type, name] = [request.getType(), request.getName()];
        const parents = this.registered.get(request.getParent())?.urn.split("::")[2];
        const types = parents && parents !== "pulumi:pulumi:Stack" ? `${parents}$${type}` : type;
        const propertyDependencies: Record<string, string[]> = {};
        request.getPropertydependenciesMap().forEach((sources, input) => {
            propertyDependencies[input] = sources.getUrnsList().map((urn) => this.engineUrn(urn));
        });
        const state = {
            urn: [...mockUrn.split("::").slice(0, 2), types, name].join("::"),
            inputs: request.getObject()?.toJavaScript() ?? {},
            ignoreChanges: request.getIgnorechangesList(),
            propertyDependencies,
        };
        const provider = this.registered.get(request.getProvider().replace(/::[^:]*$/, ""))?.inputs;
        const ignoreTags = provider ? provider.ignoreTags : runtime.getConfig("aws:ignoreTags");
        this.registered.set(mockUrn, state);
        const version = (provider?.version as string) || request.getVersion();
        const given = givenInputs.getStore() ?? {};
        this.registrations.push({ state, given, providerSettings: { version, ignoreTags } });
    }
}

function placeOf({ resource, container, path }: Finding): string {
    return JSON.stringify([resource, container, path]);
}
