import { App } from "../lib/service";
import { database } from "./settings";
import "./workers";

new App("api", {
    environment: [
        ...database,
        // { name: "BUILD_ID", value: "1" },
        { name: "BUILD_ID", value: String(Math.random()) }, // mistake: another value in each run
    ],
});

new App("web", {
    environment: [
        { name: "BUILD_ID", value: "2026.1" },
        { name: "LOG_LEVEL", value: "debug" }, // mistake: the component sets it too
    ],
});
