/** Wrong usage, config or input. The message names the cause and the next step, and is printed without a stack. */
export class UsageError extends Error {}

/** A model's text is empty, cut off or not an answer. The message says which, in a few words. */
export class UnreadableAnswer extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
