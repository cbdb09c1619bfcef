import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anchorAt, editsOf, follow } from '../../src/core/anchor.ts';
import { rate } from '../../src/core/severity.ts';

test('an anchor follows a kept line exactly, and knows when its line is gone', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(' ', '+', '-'), { minLength: 1, maxLength: 30 }), (signs) => {
      const lines = signs.map((sign, n) => `${sign}line ${n}`);
      const side = (without) => lines.filter((line) => line[0] !== without).map((line) => line.slice(1));
      const [before, after] = [side('+'), side('-')];
      const edits = editsOf([
        { path: 'b', oldPath: 'a', status: 'renamed', hunks: [{ oldStart: 1, newStart: 1, lines }] },
      ]);
      for (const [n, text] of before.entries()) {
        const moved = follow(anchorAt({ file: 'a', line: n + 1, endLine: n + 1 }, before), edits);
        expect(moved).toMatchObject(
          after.includes(text) ? { file: 'b', line: after.indexOf(text) + 1, changed: false } : { changed: true },
        );
      }
    }),
  );
});

test.each([
  ['P3 P3 P3', 'P3'],
  ['P2 P3', 'P2'],
  ['P2 P2', 'P1'],
  ['P1 P2', 'P0'],
  ['P0 P1', 'P0'],
  ['P2', 'P2'],
])('votes of %s from different models make a %s', (votes, severity) => {
  expect(rate(votes.split(' ').map((each, n) => ({ severity: each, model: `m${n}` }))).severity).toBe(severity);
});

test('out of a deleted file, symbols are followed if they are distinctive, and a bare quote is not', () => {
  const [line, hunk] = ['a[i] = b[j] / (n - 1);', (...lines) => [{ oldStart: 1, newStart: 1, lines }]];
  const edits = editsOf([
    { path: 'a', oldPath: 'a', status: 'deleted', hunks: hunk(`-${line}`, '-gone {') },
    { path: 'b', oldPath: 'b', status: 'added', hunks: hunk('+function unrelated() {', `+${line}`) },
  ]);
  const moved = (n, quote) => follow(anchorAt({ file: 'a', line: n, endLine: n, quote }, [line, 'gone {']), edits);
  expect([moved(1, ''), moved(2, '{')]).toMatchObject([{ file: 'b', line: 2 }, { file: 'a' }]);
});
