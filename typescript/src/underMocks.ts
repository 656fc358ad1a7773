// What the helpers for programs share with `PolicyMocks`. Outside a unit test, none of it has any effect.

/** Resolves a value, with an Output for each part that is not known. */
export type Resolve = (value: unknown) => Promise<unknown>;

/** For each `apply` callback of the helpers, how to make its result from values that are resolved in another way. */
export const remakers = new WeakMap<object, (resolve: Resolve) => Promise<unknown>>();

/** `PolicyMocks` sets `resolve`, which takes an output that the mocks left out for not known. */
export const underMocks: { resolve?: Resolve } = {};
