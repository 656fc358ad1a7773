// The SDK serialises a dynamic provider or a callback function with all that it names. That text is an input, so a
// wrapper in it would be a change. The serialiser is therefore given the original in place of each wrapper.
import { readFileSync } from "node:fs";
import Module from "node:module";
import { dirname, join } from "node:path";

const SERIALISER = join("runtime", "closure", "createClosure.js");
// Every value passes through this function, which its module does not export.
const ENTRANCE = /function getOrCreateEntryAsync\(obj,[^)]*\) \{/;

const originals = new WeakMap<object, unknown>();

/** Records which function a wrapper replaces, and returns the wrapper. */
export function standsFor<Wrapper extends object>(original: unknown, wrapper: Wrapper): Wrapper {
    originals.set(wrapper, originalOf(original));
    return wrapper;
}

function originalOf(value: unknown): unknown {
    return originals.get(value as object) ?? value;
}

/** Whether this copy of the SDK has the serialiser that `hideFromClosures` can patch. */
export function canHideFromClosures(index: Module): boolean {
    return ENTRANCE.test(readFileSync(join(dirname(index.filename), SERIALISER), "utf8"));
}

/** Patches the serialiser as it is loaded, so that it sees each original. */
export function hideFromClosures(): void {
    const prototype = Module.prototype as unknown as { _compile(text: string, file: string, ...rest: unknown[]): unknown };
    const compile = prototype._compile;
    prototype._compile = function (text, file, ...rest) {
        if (file.endsWith(SERIALISER)) {
            Object.assign(this, { originalOf });
            text = text.replace(ENTRANCE, "$& obj = module.originalOf(obj);");
        }
        return compile.call(this, text, file, ...rest);
    };
}
