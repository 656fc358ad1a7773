// Runs the policies on what a program registers under `pulumi.runtime.setMocks`.
import type * as pulumi from "@pulumi/pulumi";

import { type Finding, findingsOf, type Options, type State, withProvider } from "./command";

/** The SDK's `RegisterResourceRequest`. */
interface Request {
    getType(): string;
    getName(): string;
    getParent(): string;
    getProvider(): string;
    getVersion(): string;
    getRemote(): boolean;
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

const watched = new WeakSet<object>();

// Late, because the other names of this module need no Pulumi.
// eslint-disable-next-line @typescript-eslint/no-require-imports
const load = (module: string) => require(`@pulumi/pulumi/${module}`);

/** Wraps your `Mocks`. Pass it to `pulumi.runtime.setMocks`, and then import the program. */
export class PolicyMocks implements pulumi.runtime.Mocks {
    /** By the URN that the mocks gave, which keeps the stack's type and drops grandparents. */
    private readonly registered = new Map<string, State>();
    private readonly states: State[] = [];
    private readonly unseen: string[] = [];
    private isPreview = false;

    constructor(
        private readonly mocks: pulumi.runtime.Mocks,
        private readonly options: Options = {},
    ) {
        // `newResource` is not told of a resource's options, parent or dependencies. The request holds them.
        const monitor: Monitor = load("runtime/mocks").MockMonitor.prototype;
        if (!watched.has(monitor)) {
            watched.add(monitor);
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

    /** Waits for the whole program. Throws if mocks cannot show its ECS resources, or if it made none. */
    async findings(): Promise<Finding[]> {
        for (let seen = -1; seen < this.registered.size;) {
            seen = this.registered.size;
            await load("runtime/settings").waitForRPCs();
            await new Promise((resolve) => setTimeout(resolve)); // an `apply` may go on to make more
        }
        if (this.unseen.length) {
            throw new Error(this.unseen.join("\n"));
        }
        if (!this.states.some(({ urn }) => /\becs\b/.test(urn.split("::")[2]))) {
            throw new Error(
                "The program registered nothing of ECS. Call `setMocks` with these mocks before you import it.",
            );
        }
        const inOrder = [...this.states].sort((a, b) => a.urn.localeCompare(b.urn));
        return findingsOf(inOrder, this.isPreview, this.options);
    }

    private record(request: Request, mockUrn: string): void {
        const runtime: typeof pulumi.runtime = load("runtime");
        const [type, name] = [request.getType(), request.getName()];
        const parents = this.registered.get(request.getParent())?.urn.split("::")[2];
        const types = parents && parents !== "pulumi:pulumi:Stack" ? `${parents}$${type}` : type;
        const propertyDependencies: Record<string, string[]> = {};
        request.getPropertydependenciesMap().forEach((sources, input) => {
            propertyDependencies[input] = sources.getUrnsList().map((urn) => this.registered.get(urn)?.urn ?? urn);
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
        this.states.push(
            ...withProvider(state, { version: (provider?.version as string) || request.getVersion(), ignoreTags }),
        );
        this.isPreview = runtime.isDryRun();
        if (request.getRemote() && type.startsWith("awsx:ecs:")) {
            this.unseen.push(
                `${type} \`${name}\` cannot be checked: mocks never create the children of a packaged component. ` +
                    "Use `ecs-diff-guard why`, or pass its containers to `taskDefinition`.",
            );
        }
    }
}
