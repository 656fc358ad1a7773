// The helpers that fill unknown strings, in a preview only, so that the pack can check all the rest.
import * as pulumi from "@pulumi/pulumi";

import { ANY_CONTAINERS, awsxArguments, Filling } from "./filling";
import { CONTAINER, TEXT } from "./shapes";

const filling = new Filling(pulumi);

/** `text`, or the placeholder while it is unknown. For a value that goes into an `apply` or a template. */
export function orPlaceholder<Text extends pulumi.Input<string | undefined>>(text: Text): Text {
    return isOn() ? (filling.filled(text, TEXT) as Text) : text;
}

/**
 * A container, or a list or a map of them, with the placeholder for each unknown string.
 *
 * The result has the same shape, for `jsonStringify` or for awsx. Only places that take free text are filled.
 */
export function previewable<Containers extends object>(containers: Containers): Containers {
    return isOn() ? (filling.filled(containers, ANY_CONTAINERS) as Containers) : containers;
}

/** Applies `previewable` to every awsx ECS component that is made after this call. */
export function previewAwsxContainers(): void {
    if (isOn()) {
        // Not a `transform`: one that returns a component's props breaks awsx if they hold a secret and a target group.
        pulumi.runtime.registerStackTransformation(({ type, props, opts }) =>
            type.startsWith("awsx:ecs:")
                ? { props: filling.filled(props, awsxArguments(CONTAINER)) as pulumi.Inputs, opts }
                : undefined,
        );
    }
}

/**
 * Whether to put placeholders in: only in a preview, and not in one that makes an update plan.
 *
 * A plan would hold the placeholder and refuse the real value. PULUMI_EXPERIMENTAL always makes one.
 */
function isOn(): boolean {
    const plans = /^(1|true)$/i.test(process.env.PULUMI_EXPERIMENTAL ?? "");
    const switchedOff = process.env.ECS_DIFF_GUARD_PLACEHOLDERS?.toLowerCase() === "off";
    return pulumi.runtime.isDryRun() && !plans && !switchedOff;
}
