// Gets `ignoreChanges` to awsx's child service. On the component it does nothing: awsx passes no option on.
import * as pulumi from "@pulumi/pulumi";

/** A transform, for the `transforms` option of an awsx service, that gives its child service these `ignoreChanges`. */
export function ignoreServiceChanges(...paths: string[]): pulumi.ResourceTransform {
    if (!paths.length || paths.some((path) => typeof path !== "string")) {
        throw new TypeError('Give each path as an argument of its own, as in ignoreServiceChanges("desiredCount").');
    }
    // Returning the component's own props would break awsx.
    return ({ type, props, opts }) =>
        type === "aws:ecs/service:Service"
            ? { props, opts: pulumi.mergeOptions(opts, { ignoreChanges: paths }) }
            : undefined;
}
