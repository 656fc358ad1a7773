// Generated from typescript/src by `make generate`. Do not edit.
"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.mayMakeResources = mayMakeResources;
const words = (text) => new Set(text.trim().split(/\s+/));
const HARMLESS = words(`
    async await catch for function if in of return switch throw typeof while yield __awaiter
    Boolean Date Error Map Number RegExp Set String URL parseFloat parseInt decodeURIComponent encodeURIComponent
    at charAt concat endsWith includes indexOf join lastIndexOf match padEnd padStart repeat replace replaceAll reverse
    slice split startsWith substr substring test toFixed toLowerCase toString toUpperCase trim trimEnd trimStart
    assign entries flat from fromEntries isArray keys parse push stringify values ceil floor max min round
    debug error info log warn all interpolate jsonParse jsonStringify output secret unsecret
`);
const CALLS_ITS_ARGUMENT = words("apply every filter find findIndex flatMap forEach map reduce some sort then");
const QUOTED = /"(?:[^"\\\n$]|\\.)*"|'(?:[^'\\\n$]|\\.)*'/g;
const IMPORTED = /\(0,\s*([\w$.]+)\)/g;
const OWN_NAME = /^(?:async\s+)?function\s*[\w$]*/;
const CALL = /([\w$]+|[)\]])\s*(?:\?\.)?\(|\bnew\s+(?:[\w$]+\.)*([\w$]+)/g;
const HARMLESS_ARGUMENT = /^\s*(?:async\s*)?(?:function\b|(?:\([^()]*\)|[\w$]+)\s*=>|(?:Boolean|Number|String)?\))/;
function mayMakeResources(callback) {
    if (callback.name.startsWith("bound ")) {
        return true;
    }
    const code = String(callback).replace(OWN_NAME, "").replace(QUOTED, '""').replace(IMPORTED, "$1");
    return [...code.matchAll(CALL)].some((call) => {
        const name = call[1] ?? call[2];
        const rest = code.slice(call.index + call[0].length);
        return CALLS_ITS_ARGUMENT.has(name) ? !HARMLESS_ARGUMENT.test(rest) : !HARMLESS.has(name);
    });
}
