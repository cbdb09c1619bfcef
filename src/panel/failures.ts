import type { Failure, FailureKind } from '../core/lane.ts';

interface Policy {
  words: string;
  /** Seconds to wait before each further try of the same target. */
  pauses?: number[];
  /** The target will fail the same way for every prompt. */
  lasting?: true;
  /** The prompt may be to blame, and the attempt may have been paid for. */
  costly?: true;
}

export const policies: Record<FailureKind, Policy> = {
  'not-installed': { words: 'not installed', lasting: true },
  'not-logged-in': { words: 'not logged in', lasting: true },
  quota: { words: 'out of quota', lasting: true },
  'unknown-model': { words: 'unknown model', lasting: true },
  overloaded: { words: 'at capacity', pauses: [1, 3, 9] },
  'rate-limit': { words: 'rate limited', pauses: [1, 3, 9] },
  'cut-stream': { words: 'answer cut off', pauses: [1, 3], costly: true },
  unreadable: { words: 'unreadable answer', pauses: [0], costly: true },
  'too-long': { words: 'prompt too long' },
  timeout: { words: 'timed out', costly: true },
  error: { words: 'error', costly: true },
};

const longestPauseSeconds = 120;

/** Seconds until the same target is worth another try, or undefined to move on. `earlier` are its past failures. */
export function pauseAfter(failure: Failure, earlier: Failure[], hasFallback: boolean): number | undefined {
  if (failure.kind === 'overloaded' && hasFallback) return undefined;
  const pause = policies[failure.kind].pauses?.[earlier.filter(({ kind }) => kind === failure.kind).length];
  if (pause === undefined) return undefined;
  const seconds = Math.max(pause, failure.retryAfterSeconds ?? 0);
  return seconds > longestPauseSeconds ? undefined : seconds;
}

export function describeFailure({ kind, detail }: Failure): string {
  return detail ? `${policies[kind].words} (${detail})` : policies[kind].words;
}
