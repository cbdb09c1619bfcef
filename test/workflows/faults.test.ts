import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { lines, reviewed } from '../support/lanes.ts';
import { launcher } from '../support/sandbox.ts';

const bug = { 20: 'const total = price * 0; // BUG(overflow,P2)' };
const patiently = { timeout: 30_000 };
const shelf = (repo) => join(repo.dir, '.git/cross-review/reviews', repo.git('config', 'branch.feature.crossreviewid'));
const saved = (repo) =>
  existsSync(join(shelf(repo), 'answers'))
    ? readdirSync(join(shelf(repo), 'answers')).filter((name) => name.endsWith('.json')).length
    : 0;

function isAlive(pid) {
  try {
    return process.kill(pid, 0) && !(existsSync('/proc') && readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z'));
  } catch {
    return false;
  }
}

async function withOneLaneHanging(repo) {
  repo.script({ c: { hang: true } });
  const run = repo.start([]);
  await expect.poll(() => repo.callsStarted(), patiently).toBe(3);
  await expect.poll(() => saved(repo), patiently).toBe(2);
  return run;
}

test.each(['SIGINT', 'SIGTERM'])(
  'after %s nothing is left running, and finished lanes are not paid for again',
  async (signal) => {
    const repo = reviewed();
    repo.commit({ 'a.js': lines(30) });
    const { child, done } = await withOneLaneHanging(repo);
    child.kill(signal);
    await done;
    const pids = repo.calls().map(({ pid }) => pid);
    await expect.poll(() => pids.filter(isAlive), patiently).toEqual([]);
    expect(repo.json('gate', '--no-review').verdict).toBe('inconclusive');
    repo.script();
    expect(repo.json()).toMatchObject({ verdict: 'clear', round: 1, calls: [{ lane: 'c' }] });
  },
);

test('what an interrupted round had found is kept when the code moves on', async () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(30, bug) });
  const { child, done } = await withOneLaneHanging(repo);
  child.kill('SIGINT');
  await done;
  repo.script({ '*': { findings: [] } });
  repo.commit({ 'b.js': 'more();\n' });
  expect(repo.json()).toMatchObject({ verdict: 'blocked', findings: [{ title: 'overflow' }] });
});

test('a lane that hangs fails at the timeout, and a decision made meanwhile is kept', async () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(30, bug) });
  const [{ id }] = repo.json().findings;
  repo.commit({ 'b.js': 'more();\n' });
  repo.script({ c: { hang: true } });
  const { done } = repo.start(['--timeout', '4', '--format', 'json']);
  await expect.poll(() => repo.callsStarted(), patiently).toBe(3);
  expect(repo.run(['refuse', id, '--reason', 'deferred', '--evidence', '#1', '--note', 'Later.']).code).toBe(0);
  const report = JSON.parse((await done).stdout);
  expect(report).toMatchObject({
    findings: [{ status: 'refused' }],
    lanes: [{}, {}, { status: 'failed', failure: 'timeout' }],
  });
});

test('two runs at once pay once, and a linked worktree shares the review', async () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(30, bug) });
  repo.script({ '*': { delay: 300 } });
  const runs = await Promise.all([1, 2, 3].map(() => repo.start([]).done));
  expect([runs.map(({ code }) => code), repo.calls().length]).toEqual([[1, 1, 1], 3]);
  repo.git('checkout', '-q', 'main');
  repo.git('worktree', 'add', '-q', '../linked', 'feature');
  expect([repo.run([], { cwd: join(repo.root, 'linked') }).code, repo.calls()]).toEqual([1, []]);
});

test('--background returns at once, and status --wait gives the result', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(30, bug) });
  repo.script({ '*': { delay: 3000 } });
  expect(repo.run(['--background']).code).toBe(0);
  expect(repo.json('status', '--wait', '--timeout', '0.1')).toMatchObject({
    code: 3,
    next: expect.stringMatching(/still running/),
  });
  expect(repo.json('status', '--wait')).toMatchObject({ code: 1, round: 1 });
  repo.run(['--background', '--full', '--lanes', 'z']);
  expect(repo.json('status', '--wait')).toMatchObject({
    code: 3,
    next: expect.stringContaining('No lane is called "z"'),
  });
  repo.json();
  expect(repo.json('status').code).toBe(1);
  repo.git('checkout', '-q', 'main');
  expect(repo.run(['feature', '--background']).stdout).toContain('cross-review status feature --wait');
  expect(repo.json('status', 'feature', '--wait').code).toBe(1);
});

test('a damaged or newer state file is never clear and never overwritten', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(30, bug) });
  repo.json();
  const file = join(shelf(repo), 'review.json');
  const whole = readFileSync(file, 'utf8');
  repo.script({ '*': { findings: [] } });
  const damaged = [
    '',
    'null',
    whole.slice(0, 500),
    whole.replaceAll('"P2"', '"P3"'),
    whole.replace('"version":1', '"version":2'),
  ];
  for (const [n, text] of damaged.entries()) {
    writeFileSync(file, text);
    const words = n === 4 ? /newer cross-review/ : /damaged.*spare copy is whole/;
    for (const args of [[], ['gate', '--no-review']])
      expect(repo.run(args)).toMatchObject({ code: 2, stderr: expect.stringMatching(words) });
    expect(readFileSync(file, 'utf8')).toBe(text);
  }
  cpSync(join(shelf(repo), 'review.spare.json'), file);
  expect(repo.json()).toMatchObject({ verdict: 'blocked', calls: [] });
});

test('a write that fails, as on a full disk, loses nothing', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(30, bug) });
  const before = repo.json();
  repo.commit({ 'a.js': lines(30) });
  const cramped = (...args) =>
    repo.exec('sh', ['-c', 'trap "" XFSZ; ulimit -f 2; exec "$@"', 'sh', process.execPath, launcher, ...args]);
  expect(cramped()).toMatchObject({ code: 2, stderr: expect.stringMatching(/Cannot write/) });
  expect(
    cramped('refuse', before.findings[0].id, '--reason', 'deferred', '--evidence', '#1', '--note', 'Later.').code,
  ).toBe(2);
  expect(repo.json('status')).toMatchObject({ verdict: 'blocked', round: 1 });
  expect(repo.json()).toMatchObject({ verdict: 'clear', round: 2 });
});

test('merged reviews and their snapshots are cleaned up', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(30) });
  repo.json();
  const merged = shelf(repo);
  repo.git('checkout', '-q', 'main');
  repo.git('merge', 'feature');
  repo.git('checkout', '-q', '-b', 'next');
  for (const n of [1, 2, 3]) {
    repo.write({ 'b.js': `step(${n});\n` });
    repo.json();
  }
  expect(existsSync(merged)).toBe(false);
  expect(repo.git('for-each-ref', 'refs/cross-review').split('\n')).toHaveLength(2);
});

const kills = Number(process.env.KILLS ?? 12);

test(`${kills} kills at scattered points of a round or a decision lose nothing and never clear`, {
  timeout: kills * 20_000,
}, async () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(60, { ...bug, 40: 'lockAll(); // BUG(deadlock,P2)' }) });
  const started = performance.now();
  const [kept, toggled] = repo.json().findings.map(({ id }) => id);
  const roundMs = performance.now() - started;
  const refusal = ['refuse', toggled, '--reason', 'deferred', '--evidence', '#1', '--note', 'Later.'];
  let [status, round] = ['open', 1];
  for (let n = 0; n < kills; n += 1) {
    const deciding = n % 2 === 1;
    if (!deciding) repo.commit({ 'b.js': `step(${n});\n` });
    const { child, done } = repo.start(deciding ? (status === 'open' ? refusal : ['reopen', toggled]) : []);
    await sleep((((n * 0.618) % 1) * roundMs) / (deciding ? 2.5 : 1));
    child.kill('SIGKILL');
    const { code } = await done;
    const report = repo.json('status');
    const now = Object.fromEntries(report.findings.map((finding) => [finding.id, finding.status]));
    expect([report.verdict, now[kept]]).toEqual(['blocked', 'open']);
    expect(report.round).toBeGreaterThanOrEqual(round);
    if (!deciding) expect(now[toggled]).toBe(status);
    else if (code === 0) expect(now[toggled]).not.toBe(status);
    [status, round] = [now[toggled], report.round];
  }
  expect(repo.json()).toMatchObject({ verdict: 'blocked', coverage: { hunks: 2, covered: 2 } });
});
