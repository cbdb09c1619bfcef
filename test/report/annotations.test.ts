import fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderReport } from '../../src/report/index.ts';
import { finding, fullReport, report, signature } from '../support/report.ts';
import { hostileReport, hostileText } from './hostile.ts';
import { sarifErrors } from './schemas.ts';

const render = (format, input) => renderReport(format, input, { width: 80, color: false });
const parsed = async (format, input) => JSON.parse(await render(format, input));

const unplaced = report({ findings: [finding({ file: null, line: null, endLine: null })] });

test('SARIF validates against the official schema', async () => {
  const twice = report({ notes: ['Same.', 'Same.'] });
  for (const input of [fullReport(), report(), report({ verdict: 'inconclusive' }), unplaced, twice]) {
    expect(sarifErrors(await parsed('sarif', input))).toEqual([]);
  }
  await fc.assert(
    fc.asyncProperty(hostileText, async (text) => {
      expect(sarifErrors(await parsed('sarif', hostileReport(text)))).toEqual([]);
    }),
  );
  expect(sarifErrors({ version: '2.1.0', runs: [{}] })).not.toEqual([]);
});

test('SARIF leaves out what is fixed, and suppresses what is refused', async () => {
  const { results } = (await parsed('sarif', fullReport())).runs[0];
  expect(results.map(({ level }) => level)).toEqual(['error', 'error', 'note', 'note', 'note']);
  expect(results.flatMap(({ suppressions }) => suppressions)).toEqual([
    {
      kind: 'external',
      status: 'accepted',
      justification: expect.stringMatching(/intended by Test[\s\S]*access.md:8/),
    },
  ]);
});

test('a fingerprint outlasts new words, lines and severity, and tells two findings apart', async () => {
  const moved = finding({ line: 90, endLine: 90, title: 'Other words', category: 'races', by: { sol: 'P0' } });
  const prints = async (one) => {
    const input = report({ findings: [one] });
    const [{ ruleId, partialFingerprints }] = (await parsed('sarif', input)).runs[0].results;
    return [ruleId + partialFingerprints.primaryLocationLineHash, (await parsed('gitlab', input))[0].fingerprint];
  };
  const original = await prints(finding());
  expect(await prints(moved)).toEqual(original);
  expect((await prints(finding({ id: 'zzzz' }))).filter((print) => original.includes(print))).toEqual([]);
});

test('an awkward path arrives whole', async () => {
  const file = 'src/a b,c:d%#中.ts';
  const input = report({ findings: [finding({ file })] });
  const { uri } = (await parsed('sarif', input)).runs[0].results[0].locations[0].physicalLocation.artifactLocation;
  expect(decodeURIComponent(new URL(uri, 'file:///').pathname)).toBe(`/${file}`);
  expect(await render('github', input)).toContain('\n::error file=src/a b%2Cc%3Ad%25#中.ts,line=12,endLine=13,title=');
  expect((await parsed('gitlab', input))[0]).toEqual({
    description: 'P2 k3f9: A retry refunds the order twice',
    check_name: 'cross-review',
    fingerprint: expect.any(String),
    severity: 'major',
    location: { path: file, lines: { begin: 12 } },
  });
  expect((await parsed('rdjson', input)).diagnostics[0]).toEqual({
    message: expect.stringMatching(/^P2 k3f9: A retry.*\nWhy: .*\nFix: .*\nRaised by sol/),
    location: { path: file, range: { start: { line: 12 }, end: { line: 13 } } },
    severity: 'ERROR',
    code: { value: 'k3f9' },
  });
});

test('a finding with no place is kept', async () => {
  expect(await render('github', unplaced)).toContain('\n::error title=cross-review P2::P2 k3f9');
  expect((await parsed('gitlab', unplaced))[0].location).toEqual({ path: '.', lines: { begin: 1 } });
  expect((await parsed('rdjson', unplaced)).diagnostics[0].location).toEqual({ path: '.' });
});

async function firstLevels(input) {
  return [
    (await parsed('sarif', input)).runs[0].results[0]?.level,
    (await parsed('rdjson', input)).diagnostics[0]?.severity,
    (await parsed('gitlab', input))[0]?.severity,
    (await render('github', input)).split(' ')[0],
  ];
}

test('only a round that passed looks clean', async () => {
  const inconclusive = report({ verdict: 'inconclusive' });
  const partlyRead = report({ findings: [finding()], coverage: { hunks: 4, covered: 1 } });
  for (const input of [inconclusive, { ...inconclusive, override: signature }, partlyRead]) {
    expect(await firstLevels(input)).toEqual(['error', 'ERROR', 'blocker', '::error']);
    expect((await parsed('sarif', input)).runs[0].invocations[0].executionSuccessful).toBe(false);
  }
  expect(await firstLevels(report())).toEqual([undefined, undefined, undefined, '::notice']);
});
