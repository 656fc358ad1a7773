// Reads the images that are deployed now, so that a program does not roll back what CI deployed.
import * as pulumi from "@pulumi/pulumi";

// Older providers pass on what ECS says of a missing family.
const MISSING = "Unable to describe task definition";
// Newer ones say this of a missing family, but also of a lookup that was denied.
const MISSING_OR_DENIED = "couldn't find resource";

/**
 * For each container name in `fallbacks`, its image in the latest revision of `family`.
 *
 * A fallback is used only for a container that was never deployed. Set `firstDeployment` for the run that creates
 * the family. Any other failed lookup fails the run, since the fallbacks could roll a deployment back.
 */
export function liveImages<Name extends string>(
    family: string,
    fallbacks: Record<Name, pulumi.Input<string>>,
    { firstDeployment = false, opts }: { firstDeployment?: boolean; opts?: pulumi.InvokeOptions } = {},
): Record<Name, pulumi.Output<string>> {
    const live = pulumi.output(latestContainers(family, firstDeployment, opts));
    const images = Object.entries<pulumi.Input<string>>(fallbacks).map(([name, fallback]) => [
        name,
        live.apply((containers) => pulumi.output(containers.find((each) => each.name === name)?.image ?? fallback)),
    ]);
    return Object.fromEntries(images);
}

async function latestContainers(
    family: string,
    firstDeployment: boolean,
    opts?: pulumi.InvokeOptions,
): Promise<{ name: string; image: string }[]> {
    const failed = `The live images of the family ${family} could not be read`;
    // Late, because the other helpers do not need it.
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const aws: typeof import("@pulumi/aws") = require("@pulumi/aws");
    let text: string | undefined;
    try {
        text = (await aws.ecs.getTaskDefinition({ taskDefinition: family }, opts)).containerDefinitions;
    } catch (error) {
        const unclear = String(error).includes(MISSING_OR_DENIED);
        if (String(error).includes(MISSING) || (unclear && firstDeployment)) {
            return [];
        }
        const advice =
            "Either it does not exist, or ecs:DescribeTaskDefinition was denied; the provider does not say which. " +
            "If this is the first deployment, set firstDeployment for this run.";
        throw new Error(`${failed}. ${unclear ? advice : error}`, { cause: error });
    }
    if (!text) {
        throw new Error(`${failed}: this @pulumi/aws does not return container definitions. Upgrade it.`);
    }
    if (firstDeployment) {
        await pulumi.log.warn(
            `The family ${family} exists, so its live images are used. Turn firstDeployment off: ` +
                "while it is on, a denied lookup deploys the fallback images.",
        );
    }
    return JSON.parse(text);
}
