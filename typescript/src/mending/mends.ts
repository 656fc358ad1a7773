// Finds what ECS would not store as it was sent, and the edit that prevents that. A finding without one is an error.
import * as pulumi from "@pulumi/pulumi";

import { type Finding, listed } from "./messages";
import type { Decoded, Node } from "./nodes";

const WRITE_A_PROTOCOL = "write `tcp` or `udp` as the `protocol`; HTTP and gRPC go in `appProtocol`";

export const REMOVE = Symbol("remove");

export interface Mend {
    finding: Finding;
    edits: [place: Node, value: unknown][];
}

interface Context {
    decoded: Decoded;
    networkMode: unknown;
}

const REPLACES = "so every `pulumi up` replaces this task definition";
const LIKELY_REPLACES = "so every `pulumi up` is likely to replace this task definition";
const HEALTH_CHECK_DEFAULTS = { interval: 30, timeout: 5, retries: 3 };
const PROTOCOLS = ["tcp", "udp"];

/** Runs every check on every container, in the order of the policies. */
export function mendsOf(context: Context): Mend[] {
    const checks = [missingValues, repeatedNames, healthCheckDefaults, firelensUser, capabilitiesLists, portMappings];
    return checks.flatMap((check) =>
        context.decoded.root.entries.flatMap((container) => [...check(container, context)]),
    );
}

/** Pairs a finding with its edits. An edit below a key that is written twice is dropped, as its place is unclear. */
function mend(finding: Finding, ...edits: Mend["edits"]): Mend {
    return { finding, edits: edits.filter(([place]) => !place.lineage.some((node) => node.isRepeated)) };
}

function* missingValues(container: Node, { decoded }: Context): Iterable<Mend> {
    for (const entry of container.get("environment").entries) {
        if (!entry.get("value").absent || !entry.get("name").given) {
            continue;
        }
        const stray = decoded.dropped.filter((key) => key.parent === entry).at(-1)?.step as string | undefined;
        const finding = (fix: string) =>
            entry.finding(`${entry} has no value`, `ECS drops the entry, ${REPLACES}`, fix);
        if (stray === undefined) {
            yield mend(finding("leave the entry out when it has no value"), [entry, REMOVE]);
        } else if (stray.toLowerCase().replaceAll("_", "") === "valuefrom") {
            yield mend(finding("move the entry to `secrets`; `environment` has no `valueFrom`"));
        } else {
            yield mend(finding("put the value under the key `value`; the provider drops the entry's other keys"));
        }
    }
}

function* repeatedNames(container: Node): Iterable<Mend> {
    const byName = new Map<string, Node[]>();
    for (const entry of container.get("environment").entries) {
        const name = entry.get("name").text;
        if (name !== undefined) {
            byName.set(name, [...(byName.get(name) ?? []), ...(entry.get("value").absent ? [] : [entry])]);
        }
    }
    for (const [first, ...repeats] of byName.values()) {
        const values = repeats.length ? [first, ...repeats].map((entry) => entry.get("value")) : [];
        // The same Output twice is an exact repeat, whatever it turns out to be.
        const isSound = values.every((value) => value.given || pulumi.Output.isInstance(value.value));
        const mayBeIdentical =
            isSound && new Set(values.filter((each) => !each.unknown).map((each) => each.value)).size < 2;
        const isIdentical = mayBeIdentical && !values.some((value) => value.unknown);
        for (const entry of repeats) {
            const finding = entry.finding(
                `${entry} repeats the name of entry ${first.step}${isIdentical ? ", with the same value" : ""}`,
                `ECS keeps one entry for each name, ${REPLACES}`,
                isIdentical ? "remove the repeat" : "keep only the entry that you mean; which one wins is not known",
            );
            yield mayBeIdentical ? mend(finding, [entry, REMOVE]) : mend(finding);
        }
    }
}

function* healthCheckDefaults(container: Node): Iterable<Mend> {
    const health = container.get("healthCheck");
    const missing = Object.entries(HEALTH_CHECK_DEFAULTS).filter(([name]) => health.get(name).absent);
    const command = health.get("command");
    if (missing.length && (command.given || pulumi.Output.isInstance(command.value))) {
        const names = missing.map(([name]) => name);
        const forgiven = names.join() === "timeout" ? "6.42.1" : "6.50.0";
        const finding = health.finding(
            `${health} has no ${listed(names, "or")}`,
            `ECS stores its ${names.length === 1 ? "default" : "defaults"}. The provider's version is unknown; ` +
                `before pulumi-aws ${forgiven}, every \`pulumi up\` replaces the task`,
            `add ${listed(missing.map(([name, value]) => `"${name}": ${value}`))}`,
        );
        yield mend(finding, ...missing.map(([name, value]): [Node, number] => [health.get(name), value]));
    }
}

function* firelensUser(container: Node): Iterable<Mend> {
    const user = container.get("user");
    if (container.get("firelensConfiguration").known && user.absent) {
        const consequence = `ECS stores \`"user": "0"\`, ${REPLACES}`;
        const finding = user.finding(
            "this FireLens router has no `user`",
            consequence,
            'add `"user": "0"` to this container',
        );
        yield mend(finding, [user, "0"]);
    }
}

function* capabilitiesLists(container: Node, { decoded }: Context): Iterable<Mend> {
    const capabilities = container.get("linuxParameters").get("capabilities");
    const missing = ["add", "drop"].filter((name) => capabilities.known && capabilities.get(name).absent);
    if (missing.length === 2) {
        const finding = capabilities.finding(
            `${capabilities} has neither \`add\` nor \`drop\``,
            `ECS does not store it as it was sent, ${REPLACES}`,
            "remove `capabilities`, or give it both lists",
        );
        yield decoded.dropped.some((key) => key.parent === capabilities)
            ? mend(finding)
            : mend(finding, [capabilities, REMOVE]);
    } else if (missing.length) {
        const [name] = missing;
        const inferred =
            "ECS may store an empty one, as it does for `add`; that is inferred. " +
            "If it does, every `pulumi up` replaces this task definition";
        const consequence = name === "drop" ? inferred : `ECS stores an empty one, ${REPLACES}`;
        const finding = capabilities.finding(
            `${capabilities} has no \`${name}\` list`,
            consequence,
            `add \`"${name}": []\``,
        );
        yield mend(finding, [capabilities.get(name), []]);
    }
}

function* portMappings(container: Node, { networkMode }: Context): Iterable<Mend> {
    for (const mapping of container.get("portMappings").entries) {
        const [port, hostPort, protocol] = ["containerPort", "hostPort", "protocol"].map((name) => mapping.get(name));
        if (networkMode === "host" && port.known && port.value && (hostPort.absent || hostPort.value === 0)) {
            const finding = mapping.finding(
                `${mapping} has no fixed \`hostPort\`, and the network mode is \`host\``,
                `ECS stores the container's port there${hostPort.absent ? "" : " (inferred)"}, ${LIKELY_REPLACES}`,
                `set \`"hostPort": ${port.value}\``,
            );
            yield mend(finding, [hostPort, port.value]);
        }
        if (protocol.text !== undefined && !PROTOCOLS.includes(protocol.text)) {
            const word = protocol.text.toLowerCase();
            const consequence = `ECS rewrites it${protocol.text === "http" ? "" : " (inferred)"}, ${LIKELY_REPLACES}`;
            const finding = (problem: string, fix: string) =>
                protocol.finding(`${protocol} ${problem}`, consequence, fix);
            yield PROTOCOLS.includes(word)
                ? mend(finding("is not in lower case", `write \`${word}\``), [protocol, word])
                : mend(finding("is neither `tcp` nor `udp`", WRITE_A_PROTOCOL));
        }
    }
}
