// Finds the lines of the program's own source that are on the call stack.
import { findSourceMap } from "node:module";
import { dirname, isAbsolute, sep } from "node:path";
import { fileURLToPath } from "node:url";

import type { Func } from "./recipes";

export type SourceLine = [file: string, line: number];

const MOST_FRAMES = 50;
const HOOK = dirname(__dirname) + sep;

/** Makes Node.js keep the source map of each file that it loads, whichever tool compiled it. */
export function keepSourceMaps(): void {
    process.setSourceMapsEnabled?.(true);
}

/** Lists the program's own lines on the call stack, innermost first. */
export function findOwnFrames(): SourceLine[] {
    return findOwnLines(captureCallSites(MOST_FRAMES, findOwnFrames));
}

/**
 * Gives the callers of `callee` as places in the compiled text. The text of a stack trace would not do: it is already
 * mapped under ts-node but not under tsx, and it does not say which.
 */
export function captureCallSites(most: number, callee: Func): NodeJS.CallSite[] {
    const { stackTraceLimit, prepareStackTrace } = Error;
    const holder: { stack?: NodeJS.CallSite[] } = {};
    try {
        Error.stackTraceLimit = most;
        Error.prepareStackTrace = (_, sites) => sites;
        Error.captureStackTrace(holder, callee);
        return Array.isArray(holder.stack) ? holder.stack : [];
    } finally {
        Error.stackTraceLimit = stackTraceLimit;
        Error.prepareStackTrace = prepareStackTrace;
    }
}

/** Maps call sites to the source, and keeps those in the program's own files. */
export function findOwnLines(sites: NodeJS.CallSite[]): SourceLine[] {
    return sites.flatMap((site) => {
        const file = site.getFileName();
        const place = file && isOwn(toPath(file)) ? mapToSource(file, site) : undefined;
        return place && isOwn(place[0]) ? [place] : [];
    });
}

function mapToSource(file: string, site: NodeJS.CallSite): SourceLine | undefined {
    const line = site.getLineNumber() ?? 1;
    const column = site.getColumnNumber() ?? 1;
    const map = findSourceMap(file);
    if (!map) {
        return [toPath(file), line];
    }
    const entry = map.findEntry(line - 1, column - 1);
    return "originalSource" in entry && entry.originalSource
        ? [toPath(entry.originalSource), entry.originalLine + 1]
        : undefined;
}

function toPath(file: string): string {
    return file.startsWith("file:") ? fileURLToPath(file) : file;
}

function isOwn(path: string): boolean {
    return isAbsolute(path) && !path.startsWith(HOOK) && !path.includes(`${sep}node_modules${sep}`);
}
