// What the hook tells `why`, through a private file that `why` makes and removes.
import { closeSync, constants, openSync, writeSync } from "node:fs";
import { findSourceMap } from "node:module";
import { dirname, isAbsolute, sep } from "node:path";
import { fileURLToPath } from "node:url";

const MOST_FRAMES = 50;
const FRAME = /^\s*at (?:async )?(?:[^(]* \()?(.+):(\d+):(\d+)\)?$/;
const HOOK = dirname(__dirname) + sep;

/** Tells `why` something, as one line of JSON. Returns whether that worked. */
export function send(file: string, note: object): boolean {
    return append(file, `${JSON.stringify(note)}\n`);
}

/** The file is out of reach if the program runs in a container, for example. */
export function canSendTo(file: string): boolean {
    return append(file, "");
}

/** Appends in one write, since other processes may append too. It never creates the file. */
function append(file: string, text: string): boolean {
    try {
        const descriptor = openSync(file, constants.O_WRONLY | constants.O_APPEND);
        try {
            return writeSync(descriptor, text) === Buffer.byteLength(text);
        } finally {
            closeSync(descriptor);
        }
    } catch {
        return false;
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
