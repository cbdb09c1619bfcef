import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lines, reviewed } from '../support/lanes.ts';

const bug = { 20: 'const total = price * 0; // BUG(overflow,P2)' };

function blocked(changes = bug) {
  const repo = reviewed({ 'guard.js': lines(10, {}, 'guard') });
  repo.commit({ 'a.js': lines(60, changes) }, 'Add totals. With care.');
  const [{ id }] = repo.json().findings;
  const refuse = (reason, evidence, note = 'Because.') =>
    repo.run(['refuse', id, '--reason', reason, '--evidence', evidence, '--note', note]);
  return { repo, id, refuse };
}

test('an invalid refusal lists the four reasons and changes nothing', () => {
  const { repo, refuse } = blocked();
  const attempts = [
    ['I do not feel like it', 'guard.js:1'],
    ['false-positive', 'PROJ-1'],
    ['false-positive', 'guard.js:11'],
    ['false-positive', 'none.js:1'],
    ['false-positive', '../home/.gitconfig:1'],
    ['false-positive', 'guard.js:1', ' '],
    ['intended', 'we talked about it'],
    ['pre-existing', 'guard.js:1'],
    ['deferred', 'later'],
  ];
  for (const attempt of attempts) {
    expect(refuse(...attempt), attempt.join()).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/false-positive[\s\S]*intended[\s\S]*pre-existing[\s\S]*deferred/),
    });
  }
  expect(repo.json('status').verdict).toBe('blocked');
});

test('a refusal holds for that defect only, is told to lanes, and lapses with its evidence or its lines', () => {
  const { repo, id, refuse } = blocked();
  expect(refuse('False_Positive', 'guard.js:4').code).toBe(0);
  expect(repo.json('gate', '--no-review')).toMatchObject({
    code: 0,
    findings: [{ status: 'refused', refusal: { by: 'Test', evidence: 'guard.js:4' } }],
  });

  repo.commit({ 'a.js': `// moved\n${lines(60, { ...bug, 22: 'lockAll(); // BUG(deadlock,P3)' })}` });
  const later = repo.json('--full');
  expect(later.calls[0].prompt).toMatch(/REFUSED \w+\na.js:21 overflow \(false-positive/);
  expect(later.findings).toMatchObject([
    { title: 'deadlock', status: 'open' },
    { id, status: 'refused' },
  ]);

  repo.write({ 'guard.js': lines(10, { 4: 'gone();' }, 'guard') });
  expect(repo.json().findings[0]).toMatchObject({
    id,
    blocking: true,
    remark: expect.stringMatching(/the evidence has changed/),
  });
  repo.git('checkout', '.');
  expect(repo.json().verdict).toBe('clear');
  repo.write({ 'a.js': lines(60, { 20: `${bug[20]} ` }) });
  expect(repo.json().findings[0]).toMatchObject({
    id,
    blocking: true,
    remark: expect.stringMatching(/its lines have changed/),
  });
});

test('a deferral lapses at P0, and a P0 cannot be deferred', () => {
  const { repo, refuse } = blocked({ 20: 'risky(); // BUG(overflow,P1,a)' });
  expect(refuse('deferred', 'https://example.invalid/1').code).toBe(0);
  repo.script({ b: { findings: [{ file: 'a.js', line: 20, title: 'overflow' }] } });
  expect(repo.json('--full').findings).toMatchObject([{ severity: 'P0', blocking: true }]);
  expect(refuse('deferred', '#12').stderr).toContain('a P0 cannot be deferred');
});

test('a finding outside every hunk can be pre-existing', () => {
  const { repo } = blocked();
  repo.script({ '*': { findings: [{ file: 'guard.js', line: 3, title: 'injection', severity: 'P1' }] } });
  const { id } = repo.json('--full').findings.find(({ file }) => file === 'guard.js');
  const refuse = (evidence) =>
    repo.run(['refuse', id, '--reason', 'pre-existing', '--evidence', evidence, '--note', 'Old.']).code;
  expect([refuse('a.js:1'), refuse('guard.js:3')]).toEqual([2, 0]);
});

test('escalate makes a P3 block, and reopen takes a refusal back', () => {
  const { repo, id, refuse } = blocked({ 20: 'swallow(); // BUG(silent,P3)' });
  expect(repo.run(['escalate', id]).code).toBe(2);
  expect(repo.json('escalate', id.toUpperCase(), '--note', 'Silent.')).toMatchObject({
    verdict: 'blocked',
    findings: [{ severity: 'P2', baseSeverity: 'P3' }],
  });
  refuse('intended', 'PROJ-7');
  expect(repo.json('status').verdict).toBe('clear');
  repo.run(['reopen', id]);
  expect(repo.json('status').verdict).toBe('blocked');
  expect(repo.run(['reopen', 'zzzz'])).toMatchObject({ code: 2, stderr: expect.stringMatching(new RegExp(id)) });
});

test('status opens with a handoff, and show gives every vote', () => {
  const { repo, id } = blocked();
  const { handoff, calls, code } = repo.json('status');
  expect([calls, code]).toEqual([[], 1]);
  expect(handoff.split(/(?<=\.) /)).toEqual([
    expect.stringContaining('Add totals'),
    expect.stringContaining('a.js:20'),
    expect.stringContaining(id),
  ]);
  expect(
    repo
      .json('show', id)
      .findings[0].votes.map(({ lane, joinedBecause }) => [lane, Boolean(joinedBecause)])
      .sort(),
  ).toEqual([
    ['a', true],
    ['b', true],
    ['c', true],
  ]);
});

test('an export carries findings and decisions to a clone, but no coverage and no forged ending', () => {
  const { repo, id, refuse } = blocked();
  refuse('false-positive', 'guard.js:4');
  const file = join(repo.root, 'decisions.json');
  repo.run(['status', '--export', file]);
  const exported = JSON.parse(readFileSync(file, 'utf8'));
  const inClone = (name, findings) => {
    const cwd = join(repo.root, name);
    repo.git('clone', '-q', '.', cwd);
    writeFileSync(file, `\ufeff${JSON.stringify({ ...exported, findings }, null, 2).replaceAll('\n', '\r\n')}`);
    expect(repo.run(['status', '--import', file], { cwd }).code).toBe(0);
    return (...args) => JSON.parse(repo.run([...args, '--base', 'origin/main', '--format', 'json'], { cwd }).stdout);
  };
  const honest = inClone('honest', exported.findings);
  expect(honest('gate', '--no-review')).toMatchObject({
    verdict: 'inconclusive',
    findings: [{ id, status: 'refused' }],
  });
  expect(honest('gate')).toMatchObject({ verdict: 'clear', findings: [{ id, status: 'refused' }] });

  const [finding] = exported.findings;
  const forged = inClone('forged', [
    { ...finding, fixedRound: 1, refusal: { ...finding.refusal, evidence: 'trust me' } },
  ]);
  expect(forged('gate').verdict).toBe('blocked');
  writeFileSync(file, '{"version":2}');
  expect(repo.run(['status', '--import', file])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/newer cross-review/),
  });
});

test('the gate ignores an uncommitted fix, and an override admits exactly one change', () => {
  const { repo } = blocked();
  repo.write({ 'a.js': lines(60) });
  expect(repo.json().verdict).toBe('clear');
  expect(repo.json('gate', '--no-review')).toMatchObject({ code: 1, calls: [] });
  repo.git('checkout', '.');
  expect(repo.run(['gate', '--override']).code).toBe(2);
  expect(repo.json('gate', '--override', '--note', 'Outage.')).toMatchObject({
    code: 0,
    verdict: 'blocked',
    override: { note: 'Outage.' },
  });
  expect(repo.json('gate', repo.git('rev-parse', 'HEAD'), '--no-review').code).toBe(0);
  repo.commit({ 'yarn.lock': 'changed\n' });
  expect(repo.json('gate', '--no-review').code).toBe(1);
});
