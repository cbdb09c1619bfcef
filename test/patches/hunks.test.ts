import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { UnreadableAnswer } from '../../src/core/errors.ts';
import { applyHunks } from '../../src/patches/hunks.ts';
import { BadPatch } from '../../src/patches/patch.ts';
import { readPatch } from '../../src/patches/read.ts';
import { sandbox } from '../support/sandbox.ts';

const apply = (text, answer) =>
  applyHunks(
    'f',
    text,
    readPatch(answer).flatMap((file) => file.hunks),
  );
const head = '--- a/f\n+++ b/f\n';
const file = 'one\ntwo\n\nthree\nfour\n';
const body = ' two\n \n-three\n+3\n four\n';
const clean = `${head}@@ -2,4 +2,4 @@\n${body}`;

describe('a diff as models write it', () => {
  test.each([
    ['clean', clean],
    ['fenced, in prose', `Here it is:\n\n\`\`\`diff\n${clean}\`\`\`\n\n- Uses a digit\n- Nothing else\n\n---\nDone.`],
    ['unfenced, in prose', `Here it is:\n${clean}\nThat is all.\n- Uses a digit\n`],
    ['after another code block', `\`\`\`js\n-1\n\`\`\`\n~~~patch\n${clean}~~~`],
    ['indented in a list', `1. Apply:\n${`\`\`\`diff\n${clean}\`\`\``.replace(/^/gm, '   ')}`],
    ['with counts too small', `${head}@@ -2,1 +2,1 @@\n${body}`],
    ['with counts too large', `${head}@@ -2,40 +2,90 @@\n${body}`],
    ['with shifted lines', `${head}@@ -200,4 +200,4 @@\n${body}`],
    ['with no numbers', `${head}@@ ... @@\n${body}`],
    ['with no hunk header', head + body],
    ['with no prefixes, and times', `--- f\t2020-01-01\n+++ f\t2020-01-02\n@@ -2 +2 @@\n${body}`],
    ["with git's header alone", `diff --git a/f b/f\nindex 1..2 100644\n@@ -2 +2 @@\n${body}`],
    ['with blank context stripped', clean.replace('\n \n', '\n\n')],
    ['with context that lost its space', `\`\`\`diff\n${clean.replace(' two', 'two')}\`\`\``],
    ['with blank context past the end', `${clean} \n`],
    ['with CRLF and a BOM', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['with no last line feed', clean.trimEnd()],
    ['shown twice', `\`\`\`\n${clean}\`\`\`\nAgain:\n\`\`\`\n${clean}\`\`\``],
    ["in OpenAI's format", `*** Begin Patch\n*** Update File: f\n@@ two\n${body}*** End Patch\n`],
  ])('applies %s', (_, answer) => {
    expect(readPatch(answer)[0]).toMatchObject({ from: 'f', to: 'f' });
    expect(apply(file, answer)).toBe('one\ntwo\n\n3\nfour\n');
  });

  test.each([
    ['no diff', 'I would rather not.', 'no unified diff'],
    ['a cut-off answer', `\`\`\`diff\n${clean}`, 'cut off'],
    ['a hunk with no file', `@@ -1 +1 @@\n${body}`, 'no file name'],
    ['a change after a break', `${head}@@\n-one\n+1\n...\n-four\n+4\n`, 'in no hunk'],
    ['an ellipsis', `\`\`\`\n${head}@@\n-one\n+1\n...\n-four\n+4\n\`\`\``, 'no line reads "..."'],
    ['invented context', `${head}@@ -3 +3 @@\n zwei\n-three\n+3\n`, 'no line reads "zwei"'],
    ['other indentation', `${head}@@ -4 +4 @@\n-  three\n+  3\n`, 'does not match'],
    ['an insertion with no context', `${head}@@ -2,0 +3 @@\n+new\n`, 'no lines of context'],
    ['two changes to one line', `${head}@@\n-one\n+1\n@@\n-one\n+I\n`, 'same lines'],
    ['a binary patch', 'diff --git a/f b/f\nGIT binary patch\nliteral 1\n', 'binary'],
    ['too many hunks', head + '@@\n-one\n'.repeat(1001), 'limit'],
    ['too much text', clean + 'x'.repeat(2_000_000), 'limit'],
  ])('refuses %s', (_, answer, reason) => {
    expect(() => apply(file, answer)).toThrow(reason);
  });

  test('a hunk that fits twice needs the exact line', () => {
    const twice = 'x\nsame\ny\nsame\nz\n';
    expect(apply(twice, `${head}@@ -4 +4 @@\n-same\n+new\n`)).toBe('x\nsame\ny\nnew\nz\n');
    expect(() => apply(twice, `${head}@@ -5 +5 @@\n-same\n+new\n`)).toThrow('ambiguous');
    expect(() => apply(twice, `${head}@@\n-same\n+new\n`)).toThrow('ambiguous');
  });

  test.each([
    ['CRLF', 'a\r\nb\r\n', ' a\n-b\n+c\n+d\n', 'a\r\nc\r\nd\r\n'],
    ['mixed endings', 'a\nb\r\nc\n', ' b\n+x\n', 'a\nb\r\nx\r\nc\n'],
    ['a BOM', '\ufeffa\nb\n', '-a\n+x\n b\n', '\ufeffx\nb\n'],
    ['no final newline', 'a\r\nb', ' b\n+c\n', 'a\r\nb\r\nc'],
    ['blanks after context', 'a  \nb\n', ' a\n-b\n+c\n', 'a  \nc\n'],
    ['fences in Markdown', '```\na\n```\n', ' ```\n-a\n+b\n ```\n', '```\nb\n```\n'],
    ['lines that look like a header', '-- a\nb\n', '--- a\n+++ c\n b\n', '++ c\nb\n'],
  ])('keeps %s', (_, before, hunk, after) => {
    expect(apply(before, `\`\`\`diff\n${head}@@\n${hunk}\`\`\``)).toBe(after);
  });

  test('reads quoted names and names with spaces', () => {
    expect(readPatch('--- "a/caf\\303\\251 5%.js"\n+++ "b/caf\\303\\251 5%.js"\n-a\n')[0].to).toBe('café 5%.js');
    expect(readPatch('diff --git a/my file b/my file\ndeleted file mode 100644\n')).toMatchObject([
      { from: 'my file', to: null },
    ]);
  });
});

describe('properties', () => {
  const line = fc.oneof(
    fc.constantFrom(
      '',
      '}',
      '  return x;',
      '```',
      '-- sql',
      '++ i',
      '- item',
      '@@ at',
      '\\ slash',
      'diff --git a b',
      'é',
    ),
    fc.nat(99).map((n) => `line ${n}`),
  );
  const edits = fc.array(fc.tuple(fc.constantFrom(...'      -+'), line), { minLength: 1, maxLength: 40, size: 'max' });
  const side = (pairs, without, ending, final) => {
    const lines = pairs.filter(([sign]) => sign !== without).map(([, text]) => text);
    return lines.join(ending) + (final && lines.length > 0 ? ending : '');
  };
  const gitDiff = (box, before, after) => {
    writeFileSync(join(box.dir, 'old'), before);
    writeFileSync(join(box.dir, 'new'), after);
    return box.exec('git', ['diff', '--no-index', 'old', 'new']).stdout;
  };

  test("git's own diff gives git's result; with its numbers spoiled it gives that or is ambiguous", () => {
    const box = sandbox();
    const header = fc.constantFrom('@@', '@@ ... @@', '@@ -900,1 +7,77 @@');
    fc.assert(
      fc.property(edits, fc.boolean(), fc.boolean(), fc.boolean(), header, (pairs, crlf, oldEnd, newEnd, spoiled) => {
        const [before, after] = [side(pairs, '+', '\n', oldEnd), side(pairs, '-', '\n', newEnd)];
        fc.pre(before !== after);
        const saved = (text) => (crlf && before.includes('\n') ? text.replaceAll('\n', '\r\n') : text);
        const diff = gitDiff(box, before, after);
        expect(apply(saved(before), diff)).toBe(saved(after));
        const sloppy = `Sure.\n\`\`\`diff\n${diff.replace(/^@@ -.*/gm, spoiled)}\`\`\`\nDone.`;
        let result = saved(after);
        try {
          result = apply(saved(before), sloppy);
        } catch (error) {
          expect(error.message).toMatch('ambiguous');
        }
        expect(result).toBe(saved(after));
      }),
    );
  });

  test('any jumble of diff lines applies or is refused with a reason', () => {
    const piece = fc.oneof(
      fc.constantFrom(
        ...clean.split('\n'),
        head,
        '```',
        '@@',
        '\\ No newline',
        '*** Add File: f',
        'diff --git a/f b/f',
      ),
      fc.string({ unit: 'binary', maxLength: 5 }),
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
        try {
          expect(apply(`first\n${file}`, head + pieces.join('\n'))).toContain('first\n');
        } catch (error) {
          if (!(error instanceof BadPatch || error instanceof UnreadableAnswer)) throw error;
        }
      }),
    );
  });
});
