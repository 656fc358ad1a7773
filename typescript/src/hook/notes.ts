// What the hook tells `why`, through the engine's log.
import { findSourceMap } from "node:module";
import { dirname, isAbsolute, sep } from "node:path";
import { fileURLToPath } from "node:url";

import type { Sdk } from "../filling";

const NOTES_IN_A_MESSAGE = 200;
const MOST_FRAMES = 50;
const FRAME = /^\s*at (?:async )?(?:[^(]* \()?(.+):(\d+):(\d+)\)?$/;
const HOOK = dirname(__dirname) + sep;

const unsent: string[] = [];

/** Each message is a call to the engine, so the notes of one turn of the event loop go together. */
export function send(sdk: Sdk, note: object): void {
    if (unsent.push(JSON.stringify(note)) === 1) {
        queueMicrotask(() => {
            while (unsent.length) {
                void sdk.log.info(`ecs-diff-guard hook: ${unsent.splice(0, NOTES_IN_A_MESSAGE).join("\n")}`);
            }
        });
    }
}

/** ts-node compiles an ES module in another thread, so only Node.js itself can keep its map. */
export function keepSourceMaps(): void {
    process.setSourceMapsEnabled?.(true);
}

/** The program's own, innermost first, as paths and lines of its source. */
export function usersFrames(): [string, number][] {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = MOST_FRAMES;
    const stack = String(new Error().stack);
    Error.stackTraceLimit = limit;
    return stack.split("\n").flatMap((text) => {
        const [, file, line, column] = FRAME.exec(text) ?? [];
        const place = file && inTheSource(file, Number(line), Number(column));
        const isOwn = place && isAbsolute(place[0]) && !place[0].startsWith(HOOK);
        return isOwn && !place[0].includes(`${sep}node_modules${sep}`) ? [place] : [];
    });
}

/** A frame that is still a URL has not been mapped. */
function inTheSource(file: string, line: number, column: number): [string, number] {
    if (!file.startsWith("file:")) {
        return [file, line];
    }
    const entry = findSourceMap(file)?.findEntry(line - 1, column - 1);
    const [source, at] = entry && "originalLine" in entry ? [entry.originalSource, entry.originalLine + 1] : [file, line];
    return [source.startsWith("file:") ? fileURLToPath(source) : source, at];
}
