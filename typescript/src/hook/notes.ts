// What the hook tells `why`, through a private file that `why` makes and removes.
import { closeSync, constants, openSync, writeSync } from "node:fs";

/** Tells `why` something, as one line of JSON. Returns whether that worked. */
export function send(file: string, note: object): boolean {
    return append(file, `${JSON.stringify(note)}\n`);
}

/** Whether the file can be written. It cannot if the program runs in a container, for example. */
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
