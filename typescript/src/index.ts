export { liveImages } from "./liveImages";
export { orPlaceholder, previewable, previewAwsxContainers } from "./placeholders";
