// Tells from a callback's text whether it only computes a value. In doubt, it may make resources.
import type { Func } from "./recipes";

const words = (text: string) => new Set(text.trim().split(/\s+/));

/** Keywords that a parenthesis may follow, and the functions of JavaScript and the SDK that make no resource. */
const HARMLESS = words(`
    async await catch for function if in of return switch throw typeof while yield __awaiter
    Boolean Date Error Map Number RegExp Set String URL parseFloat parseInt decodeURIComponent encodeURIComponent
    at charAt concat endsWith includes indexOf join lastIndexOf match padEnd padStart repeat replace replaceAll reverse
    slice split startsWith substr substring test toFixed toLowerCase toString toUpperCase trim trimEnd trimStart
    assign entries flat from fromEntries isArray keys parse push stringify values ceil floor max min round
    debug error info log warn all interpolate jsonParse jsonStringify output secret unsecret
`);
/** These call their first argument, so they are harmless only if it is written in place, where it is read too. */
const CALLS_ITS_ARGUMENT = words("apply every filter find findIndex flatMap forEach map reduce some sort then");

// A quoted text without `${`, so that no code is hidden in it.
const QUOTED = /"(?:[^"\\\n$]|\\.)*"|'(?:[^'\\\n$]|\\.)*'/g;
// TypeScript compiles the call of an imported function to `(0, module.name)(...)`.
const IMPORTED = /\(0,\s*([\w$.]+)\)/g;
const OWN_NAME = /^(?:async\s+)?function\s*[\w$]*/;
// A name or a bracket before a parenthesis, or a name after `new`.
const CALL = /([\w$]+|[)\]])\s*(?:\?\.)?\(|\bnew\s+(?:[\w$]+\.)*([\w$]+)/g;
const HARMLESS_ARGUMENT = /^\s*(?:async\s*)?(?:function\b|(?:\([^()]*\)|[\w$]+)\s*=>|(?:Boolean|Number|String)?\))/;

export function mayMakeResources(callback: Func): boolean {
    if (callback.name.startsWith("bound ")) {
        return true; // it has no text
    }
    const code = String(callback).replace(OWN_NAME, "").replace(QUOTED, '""').replace(IMPORTED, "$1");
    return [...code.matchAll(CALL)].some((call) => {
        const name = call[1] ?? call[2];
        const rest = code.slice(call.index + call[0].length);
        return CALLS_ITS_ARGUMENT.has(name) ? !HARMLESS_ARGUMENT.test(rest) : !HARMLESS.has(name);
    });
}
