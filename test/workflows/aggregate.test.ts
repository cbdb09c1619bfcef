import { realpathSync } from 'node:fs';
import { expect, test } from 'vitest';
import { repository, sandbox } from '../support/sandbox.ts';

const leak = { file: 'src/pool.ts', line: 12, severity: 'P2', title: 'The connection leaks when the query throws' };
const review = (findings, model) => JSON.stringify({ model, findings });

function aggregate(files, { args = Object.keys(files), box = sandbox() } = {}) {
  box.write(files);
  const run = box.run(['aggregate', ...args, '--format', 'json']);
  return { ...run, ...(run.stdout && JSON.parse(run.stdout)) };
}

test('two models in two formats and two checkouts agree', () => {
  const { code, findings, lanes } = aggregate({
    'opus.json': review([leak], 'claude-opus'),
    'sol.txt': `- [P2] ${leak.title} — C:\\ci\\src\\pool.ts:12-12\n  It is never released.`,
  });
  expect(code).toBe(1);
  expect(lanes).toMatchObject([
    { id: 'opus', model: 'claude-opus' },
    { id: 'sol', model: 'sol' },
  ]);
  expect(findings).toMatchObject([{ file: 'src/pool.ts', severity: 'P1', consensus: true }]);
});

test('a path inside the folder becomes relative, and an ambiguous ending is left alone', () => {
  const box = sandbox();
  const at = (...files) => review(files.map((file) => ({ ...leak, file })));
  const files = { 'a.json': at(`${realpathSync(box.dir)}/index.ts`), 'b.json': at('/ci/x/index.ts', '/ci/y/index.ts') };
  const votes = aggregate(files, { box }).findings.flatMap((finding) => finding.votes);
  expect(votes.map(({ file }) => file).sort()).toEqual(['/ci/x/index.ts', '/ci/y/index.ts', 'index.ts']);
});

test('an unreadable file is a failed lane, and clear needs a quorum of two models', () => {
  const files = { 'a.json': review([]), 'cut.json': '{"findings":[{"ti' };
  expect(aggregate(files)).toMatchObject({
    code: 3,
    lanes: [{ status: 'ok' }, { status: 'failed', reason: expect.stringContaining('cut off') }],
  });
  expect(aggregate({ ...files, 'b.json': review([]) })).toMatchObject({ code: 0, verdict: 'clear', quorum: 2 });
});

test('a missing file is wrong usage', () => {
  expect(aggregate({}, { args: ['gone.json'] })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('gone.json'),
  });
});

test('files with one name get distinct ids, and one file never agrees with itself', () => {
  const files = { 'x/r.json': review([leak]), 'y/r.json': review([]), 'r-2.json': review([]) };
  const { lanes, findings } = aggregate(files, { args: [...Object.keys(files), './x/r.json'] });
  expect(lanes.map(({ id }) => id)).toEqual(['r', 'r-3', 'r-2']);
  expect(findings).toMatchObject([{ consensus: false }]);
});

test("the config's gate and quorum hold, and nothing is stored", () => {
  const box = repository({ '.cross-review.json': '{"gate":"consensus"}' });
  const files = { 'a.json': review([leak]), 'b.json': review([]) };
  expect(aggregate(files, { box }).code).toBe(0);
  box.write({ 'three.json': '{"quorum":3}' });
  expect(aggregate(files, { box, args: ['a.json', 'b.json', '--config', 'three.json'] }).code).toBe(3);
  expect(box.exec('ls', ['.git']).stdout).not.toContain('cross-review');
});

test('a key that a reviewer quotes is masked', () => {
  const key = `ghp_${'a1B2c3'.repeat(6)}`;
  const { stdout } = aggregate({ 'a.json': review([{ ...leak, quote: `token = "${key}"` }]) });
  expect(stdout).toContain('[masked key]');
  expect(stdout).not.toContain(key);
});

test('stdin, a name that looks like a number and a file after -- are lanes too', () => {
  const box = sandbox();
  box.write({ '1.50': review([]), '-b.json': review([]) });
  const { stdout } = box.run(['aggregate', '--format', 'json', '-', '1.50', '--', '-b.json'], {
    input: review([leak]),
  });
  expect(JSON.parse(stdout)).toMatchObject({ verdict: 'blocked', lanes: [{ id: 'stdin' }, { id: '1' }, { id: '-b' }] });
});

test.each([[[]], [['a.json', '--bogus']]])('%j is wrong usage', (args) => {
  expect(aggregate({ 'a.json': review([]) }, { args }).code).toBe(2);
});

test('two names for one model make no consensus', () => {
  const { findings } = aggregate({ 'a.json': review([leak], 'opus'), 'b.json': review([leak], 'claude-opus-5-6') });
  expect(findings).toMatchObject([{ severity: 'P2', consensus: false }]);
});
