import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { columns, wrap } from '../../src/report/columns.ts';
import { renderReport } from '../../src/report/index.ts';
import { formatCost, formatSeconds, formatTokens } from '../../src/report/units.ts';
import { finding, fullReport, lane, report, signature } from '../support/report.ts';

const render = (input, context, format = 'text') =>
  renderReport(format, input, { width: 80, color: false, ...context });
const lastLine = async (input) => (await render(input)).trimEnd().split('\n').at(-1);

test.each([
  ['text', 'txt'],
  ['markdown', 'md'],
])('a round and one finding as %s', async (format, ending) => {
  const input = fullReport({ handoff: 'The goal is refunds. Two findings block. Start at src/refund.ts:12.' });
  await expect(await render(input, {}, format)).toMatchFileSnapshot(`golden/round.${ending}`);
  const [first, second] = input.findings;
  const votes = first.votes.map((vote, index) => (index ? { ...vote, joinedBecause: 'same lines' } : vote));
  const findings = [{ ...first, votes, opinions: second.opinions, escalation: signature }];
  await expect(await render({ ...input, findings }, { detailed: true }, format)).toMatchFileSnapshot(
    `golden/show.${ending}`,
  );
});

test('on a terminal every line fits, and colour changes no word', async () => {
  const colored = await render(fullReport(), { color: true });
  const bare = stripVTControlCharacters(colored);
  expect(bare).not.toBe(colored);
  expect(bare.split('\n').filter((line) => columns(line) > 80)).toEqual([]);
  expect(bare.split(/\s+/)).toEqual((await render(fullReport())).split(/\s+/));
});

test('a place is never broken, however long', async () => {
  const file = `src/${'很长的 目录/'.repeat(12)}a.ts`;
  expect(await render(report({ findings: [finding({ file })] }))).toContain(`${file}:12-13\n`);
});

test('wrapping loses nothing, fits, and starts no line with Chinese punctuation', () => {
  const word = fc.constantFrom('word ', 'a.ts:12 ', '中文', '余额，', '（可以）', '결제 ', '😀 ', 'e\u0301 ');
  fc.assert(
    fc.property(fc.array(word, { size: 'medium' }), fc.integer({ min: 12, max: 80 }), (words, width) => {
      const lines = wrap(words.join(''), width);
      expect(lines.join('').replaceAll(' ', '')).toBe(words.join('').replaceAll(' ', ''));
      expect(lines.filter((line) => columns(line) > width || /^[，）]|（$/.test(line))).toEqual([]);
    }),
  );
  expect(['abc', '中文', 'e\u0301', '😀'].map(columns)).toEqual([3, 4, 1, 2]);
});

test('the verdict line says what is known and what to do', async () => {
  const lanes = [lane('sol'), lane('opus', { status: 'failed' }), lane('fable', { status: 'failed' })];
  expect(await lastLine(report())).toBe('CLEAR: nothing blocks. Merge when ready.');
  expect(await lastLine(report({ verdict: 'empty', lanes: [], next: 'Go on.' }))).toBe(
    'EMPTY: nothing to review. Go on.',
  );
  expect(await lastLine(report({ verdict: 'inconclusive', lanes, next: 'Retry.' }))).toBe(
    'INCONCLUSIVE: 4 hunks left to review; 1 lane answered, quorum is 3; lanes opus, fable failed. Retry.',
  );
  expect(await lastLine(report({ verdict: 'inconclusive', lanes, coverage: null }))).toContain(
    '1 lane answered, quorum is 3',
  );
});

test('after an edit, the verdict line does not blame the lanes', async () => {
  const after = (covered) =>
    lastLine(report({ verdict: 'inconclusive', coverage: { hunks: 4, covered }, next: 'Go.' }));
  expect(await after(3)).toBe('INCONCLUSIVE: 1 of 4 hunks left to review. Go.');
  expect(await after(4)).toBe('INCONCLUSIVE: the review is not complete. Go.');
});

test('the lane table leaves out the columns that say nothing', async () => {
  const lanes = [lane('saved', { seconds: 0, tokens: null, costUsd: null })];
  expect(await render(report({ lanes }))).toContain('| Lane  | Status |\n| ----- | ------ |\n| saved | ok     |\n');
});

test.each(['blocked', 'inconclusive', 'clear'])(
  'an override of %s is shown and never called clear',
  async (verdict) => {
    const line = await lastLine(report({ verdict, override: signature }));
    expect(line).toMatch(/OVERRIDDEN: .*admitted by Test on 2027-01-02 \("Guests may see the totals\."\)/);
    expect(line).not.toMatch(/clear/i);
  },
);

test('an open P2 that does not block is not listed as work to do', async () => {
  const output = await render(report({ findings: [finding({ blocking: false })] }));
  expect(output).toContain('Open, not blocking (1)');
  expect(output).not.toContain('Single model');
});

test('many skipped files take a few lines, and are all counted', async () => {
  const skipped = Array.from({ length: 500 }, (_, index) => ({ file: `gen/${index}.js`, reason: 'generated' }));
  const output = await render(report({ skipped }));
  expect(output).toMatch(/Skipped \(500\)[\s\S]*and\s+470\s+more/);
  expect(output.split('\n').length).toBeLessThan(30);
});

test('units round without a 60 or a 1000', () => {
  expect([0.44, 9.96, 59.6, 141].map(formatSeconds)).toEqual(['0.4s', '10s', '1m 00s', '2m 21s']);
  expect([null, 950, 5200, 9960, 999_600].map(formatTokens)).toEqual(['-', '950', '5.2k', '10k', '1.0M']);
  expect([null, 0, 0.001, 1.2].map(formatCost)).toEqual(['-', '$0.00', '<$0.01', '$1.20']);
});
