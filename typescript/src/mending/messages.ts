// Words findings exactly as the Python package does. They hold names and paths, never text values.
export type Step = string | number;

export interface Finding {
    /** The container's name, or its index if it has none. Undefined for the list itself. */
    container?: string;
    problem: string;
    consequence: string;
    fix: string;
}

const MAX_LISTED = 20;
const LONGEST_NAME = 255;
const ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

export function describeAll(findings: Finding[]): string {
    const sentence = (text: string) => (text.endsWith("?") ? text : `${text}.`);
    const lines = findings.slice(0, MAX_LISTED).map(({ container, problem, consequence, fix }) => {
        const where = container === undefined ? "" : `container "${printable(container)}": `;
        return `${where}${sentence(problem)}\n  ${sentence(consequence)}\n  Fix: ${sentence(fix)}`;
    });
    const more = findings.length - MAX_LISTED;
    return [...lines, ...(more > 0 ? [`... and ${more} more.`] : [])].join("\n");
}

/** Makes a text one bounded line, free of terminal escapes, Pulumi's colour tags and GitHub's runner commands. */
export function printable(text: string): string {
    const escape = (char: string) => {
        const code = char.codePointAt(0) as number;
        const [letter, width] = code < 0x100 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
        return ESCAPES[char] ?? `\\${letter}${code.toString(16).padStart(width, "0")}`;
    };
    return cut(text, 80)
        .replace(/(?! )[\p{C}\p{Z}]/gu, escape)
        .replaceAll("<{%", "<{\\%")
        .replaceAll("##[", "##\\[");
}

/** Cuts a name at `=`: people who come from Docker write `NAME=value` where only the name belongs. */
export function cutName(name: string): string {
    const equals = name.indexOf("=");
    return equals >= 0 && equals <= LONGEST_NAME ? `${name.slice(0, equals)}=...` : cut(name, LONGEST_NAME);
}

function cut(text: string, limit: number): string {
    const chars = [...text];
    return chars.length > limit ? `${chars.slice(0, limit).join("")}...` : text;
}

export function formatPath(steps: Step[]): string {
    const format = (step: Step) => {
        if (typeof step === "number") {
            return `[${step}]`;
        }
        return /^[\w-]{1,80}$/.test(step) ? `.${step}` : `["${printable(cutName(step))}"]`;
    };
    return steps.map(format).join("").replace(/^\./, "");
}

/** Joins words as in "`a`, `b` and `c`". */
export function listed(words: string[], conjunction = "and"): string {
    const quoted = words.map((word) => `\`${printable(word)}\``);
    const last = quoted.pop();
    return quoted.length ? `${quoted.join(", ")} ${conjunction} ${last}` : `${last}`;
}

/** The word that `written` may be a typo of, by the Ratcliff-Obershelp likeness that Python's difflib uses. */
export function closest(written: string, words: string[]): string | undefined {
    const typed = [...written.slice(0, 80).toLowerCase().replaceAll("_", "")];
    const scored = words.map((word) => {
        const known = [...word.toLowerCase()];
        return { word, score: (2 * matching(known, typed)) / (known.length + typed.length) };
    });
    scored.sort((a, b) => b.score - a.score || (a.word.toLowerCase() < b.word.toLowerCase() ? 1 : -1));
    return scored[0]?.score >= 0.72 ? scored[0].word : undefined;
}

/** Counts the matching characters: the longest run that both have, and then the same on either side of it. */
function matching(a: string[], b: string[]): number {
    let [start, other, size] = [0, 0, 0];
    a.forEach((_, i) =>
        b.forEach((_, j) => {
            let length = 0;
            while (i + length < a.length && a[i + length] === b[j + length]) {
                length++;
            }
            if (length > size) {
                [start, other, size] = [i, j, length];
            }
        }),
    );
    if (!size) {
        return 0;
    }
    return (
        size + matching(a.slice(0, start), b.slice(0, other)) + matching(a.slice(start + size), b.slice(other + size))
    );
}
