import fc from 'fast-check';
import { expect, test } from 'vitest';
import { classify, classifyExit } from '../../src/backends/failure.ts';
import { waitIn } from '../../src/backends/wait.ts';

test.each([
  ['You exceeded your current quota, please check your plan', 429, 'quota'],
  ['Quota exceeded for quota metric "Generate requests per minute"', 429, 'rate-limit'],
  ['Rate limit reached on tokens per min (TPM). Please try again in 1.2s.', 429, 'rate-limit'],
  ['Request too large for gpt on tokens per min (TPM)', 429, 'too-long'],
  ['the request exceeds the available context size', 400, 'too-long'],
  ["model 'llama9' not found", undefined, 'unknown-model'],
  ['Your access token could not be refreshed. Please log out and sign in again.', undefined, 'not-logged-in'],
  ['unexpected status 502 Bad Gateway', undefined, 'overloaded'],
  ['HTTP 429', undefined, 'rate-limit'],
  ['TypeError at lane.js:429:12', undefined, 'error'],
])('%s', (words, status, kind) => {
  expect(classify(words, { status }).kind).toBe(kind);
});

// A Saturday, at noon in this machine's zone.
const now = new Date(2027, 0, 2, 12, 0, 0);
test.each([
  ['Please try again in 1.5s.', {}, 1.5],
  ['try again in 250ms', {}, 0.25],
  ['Retry after 20 seconds', {}, 20],
  ['Your quota will reset after 2h3m4s.', {}, 7384],
  ['try again in 4 days 2 hours', {}, 352_800],
  ['resets 1:49pm (UTC)', {}, 110 * 60],
  ['resets 11am', {}, 23 * 3600 + 60],
  ['try again at 11:59 AM.', {}, 0],
  ['try again at Jan 5th, 2027 12:00 AM.', {}, 60 * 3600 + 60],
  ['weekly limit · resets Jan 4 at 12pm', {}, 48 * 3600 + 60],
  [`{"resets_at":${now.getTime() / 1000 + 90}}`, {}, 90],
  ['try again in 9s', { 'retry-after': '7' }, 7],
  ['', { 'retry-after': new Date(now.getTime() + 30_000).toUTCString() }, 30],
  ['Try again in a moment.', { 'retry-after': 'soon' }, undefined],
])('the wait in "%s" %j', (text, headers, seconds) => {
  expect(waitIn(text, headers, now)).toBe(seconds);
});

test("a crash is told by its error's line, not by the end of its stack", () => {
  const stderr = 'lane.js:1\n\nTypeError: x is not a function\n    at main (lane.js:1:1)\n\nNode.js v20.19.0\n';
  expect(classifyExit({ exitCode: 1, stdout: '', stderr })).toEqual({
    kind: 'error',
    detail: 'exit code 1: TypeError: x is not a function',
  });
});

test('half an answer about rate limits is not a rate limit', () => {
  const stdout = '{"findings":[{"title":"The usage limit is never checked"';
  expect(classifyExit({ exitCode: 1, stdout, stderr: '' }).kind).toBe('error');
  expect(classifyExit({ exitCode: null, signal: 'SIGKILL', stdout, stderr: '' }).kind).toBe('error');
});

test('any words give one short line and a wait that can be kept', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('try again in ', 'resets ', 'Feb 31 ', '9', '.', 'pm', '\n', '\x1b[31m', 'usage limit'),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60 }), (pieces) => {
      const { detail, retryAfterSeconds = 0, resetsAt = 0 } = classify(pieces.join(''));
      expect(detail).toMatch(/^.{0,300}$/);
      expect(retryAfterSeconds + resetsAt).toBeGreaterThanOrEqual(0);
    }),
  );
});

test('a rate limit in the words of a spent quota is not remembered as one', () => {
  expect(classify('You have hit your rate limit').kind).toBe('rate-limit');
});
