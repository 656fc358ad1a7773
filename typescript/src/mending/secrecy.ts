// What a message may hold of containers that hold a secret. It follows policies/model/secrecy.py.
import { CONTAINERS, fieldName, type Shape } from "../shapes";
import type { Step } from "./messages";

const SECRET_NAME = "(secret)";
const LONGEST_NAME = 64;
// A line of a key file or a token mixes its cases and digits freely, or is one long run.
const WORDS = [
    /^[A-Z]{0,16}(?:\d{1,5}[A-Z]{0,4})?$/,
    /^[a-z]{0,16}(?:\d{1,5}[a-z]{0,4})?$/,
    /^[A-Z]?[a-z]{2,16}(?:[A-Z][a-z]{2,16})*(?:[A-Z][a-z]|\d{1,2})?$/,
];

/** Returns the name of a container, a variable or a secret, if it is an ordinary short identifier. */
export function veiledName(name: string): string {
    const isWord = (part: string) => WORDS.some((word) => word.test(part));
    return name.length <= LONGEST_NAME && name.split(/[_.-]/).every(isWord) ? name : SECRET_NAME;
}

/** Hides each key that is no field of ECS, in a path that starts at the list of containers. */
export function veiledPath(path: Step[]): Step[] {
    let shape: Shape | undefined = CONTAINERS;
    return path.map((step) => {
        if (typeof step === "number") {
            shape = shape?.item;
            return step;
        }
        const field = shape && fieldName(shape, step);
        shape = field === undefined ? undefined : shape?.fields?.[field];
        return field === undefined ? SECRET_NAME : step;
    });
}
