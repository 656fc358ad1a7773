import { App } from "../lib/service";

new App("worker", {
    more: {
        linuxParameters: {
            capabilities: { drop: ["ALL"] }, // mistake: no list to add
        },
    },
});
