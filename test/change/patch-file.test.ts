import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parsePatchFile } from '../../src/change/patch-file.ts';
import { UsageError } from '../../src/core/errors.ts';

const parse = (text) => parsePatchFile(text, 'x.patch', () => undefined);
const patch = 'diff --git a/a.js b/a.js\n--- a/a.js\n+++ b/a.js\n@@ -1,2 +1,2 @@\n keep\n-old\n+new\n';
const second = patch.replaceAll('a.js', 'b.js');

test.each([
  ['prose', 'Please review this.\n', /not a unified diff/],
  ['a short hunk', patch.replace('+new\n', '') + second, /not as long as its header/],
  ['a long hunk', `${patch}+hidden\n`, /outside every hunk/],
  ['a series that changes a file twice', patch + patch, /changes a.js twice/],
  ['a copy', 'diff --git a/a b/b\ncopy from a\ncopy to b\n', /--no-renames/],
  ['a hunk with no file', '@@ -1 +1 @@\n-a\n+b\n', /no valid header/],
])('%s is refused', (_, text, message) => expect(() => parse(text)).toThrow(message));

test('a patch with no prefixes keeps a folder called a', () => {
  const bare = 'diff --git a/x.js a/x.js\n--- a/x.js\n+++ a/x.js\n@@ -1 +1 @@\n-a\n+b\n';
  expect(parse(bare).files[0].path).toBe('a/x.js');
});

test('a damaged patch is refused, or every added line is still read', () => {
  const lines = (patch + second).split('\n');
  const damage = fc.tuple(
    fc.integer({ min: 2, max: lines.length }),
    fc.nat(2),
    fc.array(fc.oneof(fc.constantFrom(...lines), fc.string()), { maxLength: 2 }),
  );
  fc.assert(
    fc.property(fc.array(damage, { maxLength: 3 }), (edits) => {
      const damaged = edits.reduce((text, [at, removed, added]) => text.toSpliced(at, removed, ...added), lines);
      try {
        const read = parse(damaged.join('\n')).files.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.lines));
        expect(read.filter((line) => line === '+new')).toHaveLength(damaged.filter((line) => line === '+new').length);
      } catch (error) {
        if (!(error instanceof UsageError)) throw error;
      }
    }),
  );
});

test('in the output of diff -ru, a binary file does not swallow the next one', () => {
  const { files, skipped } = parse(
    'Binary files a/x.png and b/x.png differ\ndiff -ru a/y b/y\n--- a/y\n+++ b/y\n@@ -1 +1 @@\n-a\n+b\n',
  );
  expect([files, skipped]).toMatchObject([[{ path: 'y' }], [{ path: 'x.png', reason: 'binary' }]]);
});

test('a move out of a skipped place is refused', () => {
  const move = 'diff --git a/.env b/env.txt\nrename from .env\nrename to env.txt\n';
  expect(() => parsePatchFile(move, 'x', (path) => (path === '.env' ? 'credential file' : undefined))).toThrow(
    /--no-renames/,
  );
});

test("a commit message's own dashes and header-like lines are prose", () => {
  expect(
    parse(`Subject: x\n\n--- Notes ---\ncopy to the cache\n- a bullet\n---\n a.js | 2 +-\n\n${patch}-- \n2.39\n`).files,
  ).toHaveLength(1);
});
