import { stripVTControlCharacters } from 'node:util';
import type { Failure, FailureKind, Usage } from '../core/lane.ts';
import { oneLine, shorten } from '../core/text.ts';
import type { ProgramResult } from '../system/process.ts';
import type { Reply } from './backend.ts';
import { waitIn } from './wait.ts';

// The first match wins. Quota comes before rate limit because vendors send both as 429.
const wordings: [FailureKind, RegExp][] = [
  [
    'too-long',
    /(prompt|input) is too long|context.(length|window|size)|input.too.large|request.too.large|input exceeds|input token count/i,
  ],
  [
    'quota',
    /quota.exceeded|exceeded your (current )?quota|insufficient.(quota|balance|credits)|usage.limit|credit balance|out of (quota|credits)|daily quota|quota will reset|hit your (?!.{0,30}rate).{0,30}limit/i,
  ],
  [
    'not-logged-in',
    /not logged in|log ?in again|sign in again|unauthori[sz]ed|authentication.(error|fail)|(invalid|incorrect|no|missing).(x-)?api.key|api key (not valid|is missing)|token (has )?expired/i,
  ],
  ['overloaded', /overloaded|at capacity|high demand|service unavailable/i],
  ['rate-limit', /rate.?limit|too many requests|resource has been exhausted/i],
  [
    'unknown-model',
    /model.not.found|unknown model|model not exist|not a valid model|\bmodels?\b.{0,100}(does not exist|not found|is not supported)/i,
  ],
  [
    'cut-stream',
    /stream (disconnected|ended|closed)|connection.(error|failed|dropped|refused|reset)|cannot connect|fetch failed|ECONN|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|UND_ERR_SOCKET|timed out|^terminated|incomplete response|max_output_tokens/i,
  ],
];

const statuses: Record<number, FailureKind> = {
  401: 'not-logged-in',
  402: 'quota',
  403: 'not-logged-in',
  404: 'unknown-model',
  408: 'cut-stream',
  413: 'too-long',
  429: 'rate-limit',
};

function kindOf(text: string, status: number): FailureKind {
  // OpenAI's and Google's limits per minute use the words of a spent quota or of an over-long prompt.
  if (status === 429 && /per.?min/i.test(text) && !/per.?day|too large/i.test(text)) return 'rate-limit';
  const worded = wordings.find(([, pattern]) => pattern.test(text))?.[0];
  return worded ?? statuses[status] ?? (status >= 500 ? 'overloaded' : 'error');
}

export function failure(kind: FailureKind, words: string): Failure {
  return { kind, detail: shorten(oneLine(stripVTControlCharacters(words.slice(0, 2000))), 300) };
}

export interface Hints {
  status?: number | null;
  /** More text to judge by, such as an error code or a response body. It is not shown. */
  more?: string;
  headers?: Record<string, string | undefined>;
}

/** What kind of failure a program's or a server's words describe, and how long they say to wait. */
export function classify(words: string, { status, more = '', headers }: Hints = {}): Failure {
  const text = `${words.slice(0, 4000)}\n${more.slice(-4000)}`;
  const stated = /(?:^|\b(?:status|http|error):? )([45]\d\d)\b/i.exec(text)?.[1];
  const kind = kindOf(text, status ?? Number(stated));
  const now = new Date();
  const seconds = waitIn(text, headers ?? {}, now);
  if (seconds === undefined) return failure(kind, words);
  const wait =
    kind === 'quota' ? { resetsAt: now.getTime() + Math.round(seconds * 1000) } : { retryAfterSeconds: seconds };
  return { ...failure(kind, words), ...wait };
}

/** For a program that ended with no report of its own: the last lines that it printed are the reason. */
export function classifyExit({ exitCode, signal, stdout, stderr }: ProgramResult): Failure {
  // Part of an answer is about the code, and may well speak of rate limits or logins.
  const said = /"(findings|checks)"/.test(stdout) || stdout.length > 2000 ? '' : stdout;
  const printed = stripVTControlCharacters(`${said}\n${stderr}`.slice(-4000));
  const lines = printed.split('\n').filter((line) => line.trim());
  const told = lines.map((line) => classify(line)).findLast(({ kind }) => kind !== 'error');
  if (told) return classify(told.detail, { more: printed });
  const last = lines.findLast((line) => /error\b/i.test(line)) ?? lines.at(-1);
  const ending = signal ? `killed by ${signal}` : `exit code ${exitCode}`;
  return failure('error', last ? `${ending}: ${last}` : ending);
}

export const noUsage: Usage = { tokens: null, costUsd: null };

export function failed(failure: Failure, usage: Usage = noUsage): Reply {
  return { ok: false, failure, ...usage };
}

/** A finished call. Saying nothing is not an answer. */
export function answered(text: string, model: string, usage: Usage = noUsage): Reply {
  return text.trim()
    ? { ok: true, text, model, ...usage }
    : failed(failure('unreadable', 'the answer is empty'), usage);
}

export const stopped: Failure = failure('timeout', 'stopped before it answered');
export const cutOff: Failure = failure('cut-stream', 'the answer was cut off at the output limit');
export const brokenOff: Failure = failure('cut-stream', 'the stream ended before the answer did');
