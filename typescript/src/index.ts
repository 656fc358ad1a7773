export { ignoreServiceChanges } from "./ignoreServiceChanges";
export { liveImages } from "./liveImages";
export { containerDefinitions, DefinitionError, stableContainers } from "./mending";
export { orPlaceholder, previewable, previewAwsxContainers } from "./placeholders";
export type { Container } from "./schema";
