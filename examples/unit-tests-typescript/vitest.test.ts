import { expect, test } from "vitest";

import { findingsOfTheProgram } from "./mocked";

test("no policy fires on the program", async () => {
    expect(await findingsOfTheProgram()).toEqual([]);
}, 60_000);
