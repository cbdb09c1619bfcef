import { expect, test } from 'vitest';
import { lines, reviewed } from '../support/lanes.ts';

const small = { ids: ['a', 'b'], lane: { contextTokens: 20_000 } };
const promptsOf = (calls, lane) => calls.filter((call) => call.lane === lane).map(({ prompt }) => prompt);

test('every line of a 60,000-line file reaches every lane, under the cap', () => {
  const repo = reviewed(undefined, { ids: ['a', 'b'], lane: { contextTokens: 2_000_000 } });
  repo.commit({ 'huge.js': lines(60_000, { 59999: 'late(); // BUG(overflow,P1)' }) });
  const { calls, findings } = repo.json();
  expect(findings).toMatchObject([{ line: 59_999, consensus: true }]);
  for (const lane of ['a', 'b']) {
    const prompts = promptsOf(calls, lane);
    expect(new Set(prompts.flatMap((prompt) => prompt.match(/^\d+\+/gm))).size).toBe(60_000);
    expect(Math.max(...prompts.map((prompt) => prompt.length))).toBeLessThan(1_048_576);
  }
});

test('one enormous line is split and not cut, and a file stays with its test', () => {
  const repo = reviewed(undefined, small);
  repo.commit({ 'cart.js': lines(200), 'long.js': `${'字😀'.repeat(20_000)}\n`, 'test/cart.test.js': 'check();\n' });
  const prompts = promptsOf(repo.json().calls, 'a');
  expect(prompts.join('').match(/字|😀/gu)).toHaveLength(40_000);
  expect(Math.max(...prompts.map((prompt) => Buffer.byteLength(prompt)))).toBeLessThan(30_000);
  expect(prompts.find((prompt) => prompt.includes('## cart.js'))).toContain('## test/cart.test.js');
});

test('a shard that fails on every lane is inconclusive, and only it is sent again', () => {
  const repo = reviewed(undefined, small);
  repo.commit({ 'huge.js': lines(2000, { 1000: 'poison();' }), 'other.js': lines(500, {}, 'other') });
  repo.script({ '*': { fail: 'poison' } });
  const first = repo.json();
  expect(first).toMatchObject({ code: 3, coverage: { hunks: 2, covered: 1 } });
  expect(first.calls.length).toBeGreaterThan(6);
  repo.script();
  const again = repo.json();
  expect(again).toMatchObject({ code: 0, round: 1, calls: { length: 2 } });
  expect(again.calls.every(({ prompt }) => prompt.includes('poison'))).toBe(true);
});

test('--dry-run gives the true calls and bytes, and spends and stores nothing', () => {
  const repo = reviewed(undefined, small);
  repo.commit({ 'huge.js': lines(2000) });
  const plan = JSON.parse(repo.run(['--dry-run', '--format', 'json']).stdout);
  expect([repo.calls(), repo.git('config', '--local', '--list').includes('crossreview')]).toEqual([[], false]);
  const { calls } = repo.json();
  expect(plan).toMatchObject({
    calls: calls.length,
    promptBytes: calls.reduce((sum, { prompt }) => sum + Buffer.byteLength(prompt), 0),
  });
  expect(repo.run(['--dry-run']).stdout).toContain('would make no call');
});

test('a change past the limit is refused before any call, under a cap on memory', () => {
  const repo = reviewed();
  repo.commit({ 'huge.js': 'x\n'.repeat(500_001) });
  expect(repo.run([], { env: { NODE_OPTIONS: '--max-old-space-size=64' } })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/over the limit of 500000 lines/),
  });
  expect(repo.calls()).toEqual([]);
});

test('a lane that reports one defect in every shard makes one finding', () => {
  const repo = reviewed(undefined, small);
  repo.commit({ 'huge.js': lines(2000) });
  repo.script({ '*': { findings: [{ file: 'huge.js', line: 3, title: 'overflow' }] } });
  const { findings, calls } = repo.json();
  expect(findings).toMatchObject([{ severity: 'P1', votes: { length: calls.length } }]);
});
