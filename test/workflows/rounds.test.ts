import { expect, test } from 'vitest';
import { lines, reviewed } from '../support/lanes.ts';

const bug = { 20: 'const total = price * 0; // BUG(overflow,P2)' };
const statuses = (report) => report.findings.map(({ title, status }) => `${title} ${status}`);

test('a finding blocks until lanes confirm its fix, under one id', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(300, bug) });
  const first = repo.json();
  expect(first).toMatchObject({ code: 1, round: 1, verdict: 'blocked', consensusClear: false, movement: null });
  expect(first.findings).toMatchObject([
    { file: 'a.js', line: 20, severity: 'P1', baseSeverity: 'P2', consensus: true, code: bug[20] },
  ]);
  expect(first.calls.map(({ task }) => task)).toEqual(['review', 'review', 'review']);

  repo.commit({ 'a.js': `// moved down\n${lines(300, bug)}` });
  const second = repo.json();
  expect(second).toMatchObject({ code: 1, round: 2, movement: { fixed: 0, stillOpen: 1, new: 0 } });
  expect(second.findings).toMatchObject([{ id: first.findings[0].id, line: 21, severity: 'P1', firstRound: 1 }]);

  repo.commit({ 'a.js': `// moved down\n${lines(300)}` });
  const third = repo.json();
  expect(third).toMatchObject({ code: 0, round: 3, verdict: 'clear', consensusClear: true, movement: { fixed: 1 } });
  expect(third.trend.map(({ open }) => open)).toEqual([1, 1, 0]);
  expect(third.calls[0].prompt).toContain('21+const value20');
  expect(third.calls[0].prompt).not.toContain('value200');
});

test('the same change makes no call, through an amend, a squash and a rebase', () => {
  const repo = reviewed({ 'a.js': lines(100) });
  repo.commit({ 'a.js': lines(100, bug) });
  repo.commit({ 'b.js': 'export {};\n' });
  const first = repo.json();
  repo.script({ '*': { findings: [], recheck: 'fixed' } });
  const same = (line) =>
    expect(repo.json()).toMatchObject({ round: 1, code: 1, calls: [], findings: [{ id: first.findings[0].id, line }] });
  same(20);
  repo.git('commit', '--amend', '-m', 'Reworded');
  same(20);
  repo.git('reset', '--soft', 'main');
  repo.commit();
  same(20);
  repo.git('checkout', 'main');
  repo.commit({ 'a.js': `// one\n// two\n${lines(100)}` });
  repo.git('checkout', 'feature');
  repo.git('rebase', 'main');
  repo.git('gc', '-q', '--prune=now');
  same(22);
});

test('silence, a lone "fixed" and a tie all keep a finding open', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(30, bug) });
  repo.json();
  const scripts = [
    { '*': { recheck: 'silent' } },
    { '*': { recheck: 'silent' }, a: { recheck: 'fixed' } },
    { a: { recheck: 'fixed' }, b: { recheck: 'present' }, c: { recheck: 'silent' } },
  ];
  for (const [n, script] of scripts.entries()) {
    repo.script(script);
    repo.commit({ 'a.js': lines(30, { 20: `attempt(${n});` }) });
    expect(statuses(repo.json())).toEqual(['overflow open']);
  }
  repo.script();
  expect(repo.json().calls).toEqual([]);
  expect(statuses(repo.json('--full'))).toEqual(['overflow fixed']);
});

test('an undone fix reopens the finding, even when it was in another file', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(30, bug) });
  repo.json();
  repo.script({ '*': { recheck: 'fixed' } });
  repo.commit({ 'guard.js': 'guard();\n', 'other.js': 'one();\n' });
  expect(repo.json().verdict).toBe('clear');
  repo.script({ '*': { recheck: 'silent' } });
  repo.commit({ 'third.js': 'two();\n' });
  expect(repo.json().verdict).toBe('clear');
  repo.git('rm', '-q', 'guard.js');
  const undone = repo.json();
  expect(statuses(undone)).toEqual(['overflow open']);
  expect(undone.calls[0].prompt).toContain('-guard();');
});

test('going back to the code in which it was found reopens it without a call', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(30, bug) });
  repo.json();
  repo.write({ 'a.js': lines(30) });
  expect(repo.json().verdict).toBe('clear');
  repo.git('checkout', '.');
  expect(repo.json()).toMatchObject({ verdict: 'blocked', calls: [], findings: [{ line: 20, code: bug[20] }] });
});

test('a hunk that was taken out is read before the rest is clear', () => {
  const repo = reviewed({ 'a.js': lines(100) });
  repo.commit({ 'a.js': lines(100, { 10: 'checkAccess();', 90: 'deleteAll();' }) });
  expect(repo.json().verdict).toBe('clear');
  repo.commit({ 'a.js': lines(100, { 90: 'deleteAll();' }) });
  expect(repo.json('gate', '--no-review').verdict).toBe('inconclusive');
  const { calls } = repo.json();
  expect(calls[0].prompt).toContain('-checkAccess();');
  expect(calls[0].prompt).not.toContain('deleteAll');
});

test('a finding follows a rename and a move to another file', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(30, bug) });
  const [{ id }] = repo.json().findings;
  repo.git('mv', 'a.js', 'b.js');
  expect(repo.json().findings).toMatchObject([{ id, file: 'b.js', line: 20, blocking: true }]);
  repo.write({ 'b.js': lines(30), 'c.js': `first();\n${bug[20]}\n` });
  expect(repo.json().findings).toMatchObject([{ id, file: 'c.js', line: 2, blocking: true }]);
});

test('a finding stops blocking when its file leaves the change, and blocks when it is back', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(30, bug), 'b.js': 'keep();\n' });
  repo.json();
  repo.script({ '*': { recheck: 'silent', findings: [] } });
  repo.git('rm', '-q', 'a.js');
  expect(repo.json()).toMatchObject({ verdict: 'clear', findings: [{ status: 'open', blocking: false }] });
  repo.write({ 'a.js': `${lines(30, bug)}more();\n` });
  expect(repo.json().verdict).toBe('blocked');
});

test('a missed quorum is inconclusive, and the next run asks only the missing lanes', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(30) });
  repo.script({ b: { fail: true }, c: { text: 'Looks fine to me.' } });
  const short = repo.json();
  expect(short).toMatchObject({ code: 3, verdict: 'inconclusive', consensusClear: false });
  expect(short.lanes.map(({ status }) => status)).toEqual(['ok', 'failed', 'failed']);
  repo.script();
  const resumed = repo.json();
  expect(resumed).toMatchObject({ code: 0, round: 1, calls: [{ lane: 'b' }, { lane: 'c' }] });
  expect(resumed.lanes.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok']);
});

test('a blocked round that missed its quorum covers nothing', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(300, bug) });
  repo.script({ b: { fail: true }, c: { fail: true } });
  expect(repo.json().verdict).toBe('blocked');
  repo.script();
  repo.commit({ 'a.js': lines(300) });
  const { calls, verdict } = repo.json();
  expect(verdict).toBe('clear');
  expect(calls.filter(({ prompt }) => prompt.includes('value299'))).toHaveLength(3);
});

test('--lanes never lowers the quorum, and two runs of one model are not two models', () => {
  const repo = reviewed(undefined, { ids: ['a', 'b', 'c', 'd'], models: { a: 'same', b: 'same' } });
  repo.commit({ 'a.js': 'one();\n', 'b.js': 'two();\n' });
  const { verdict, calls } = repo.json('--lanes', 'a,b');
  expect(verdict).toBe('inconclusive');
  expect(calls.map(({ prompt }) => prompt.indexOf('## a.js') < prompt.indexOf('## b.js'))).toEqual([true, false]);
  expect(repo.json('--lanes', 'c').verdict).toBe('clear');
});

test('a new focus resets coverage, and --full keeps open findings', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(30, bug) });
  repo.json();
  repo.script({ '*': { findings: [] } });
  expect(repo.json('--full')).toMatchObject({ round: 2, verdict: 'blocked', calls: { length: 3 } });
  const focused = repo.json('--focus', 'time zones');
  expect(focused).toMatchObject({ round: 3, verdict: 'blocked' });
  expect(focused.calls.every(({ prompt }) => prompt.includes('time zones') && prompt.includes('value30'))).toBe(true);
});

test('a later lone P2 on covered code is disputed without a call, but a P1 or a consensus is not', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(300) });
  repo.json();
  repo.commit({ 'a.js': lines(300, { 5: 'edited();' }) });
  const late = (line, severity, title) => ({ file: 'a.js', line, severity, title });
  repo.script({
    a: { findings: [late(100, 'P2', 'rounding'), late(150, 'P2', 'deadlock')] },
    b: { findings: [late(150, 'P2', 'deadlock'), late(250, 'P1', 'injection')] },
  });
  const report = repo.json();
  expect(statuses(report)).toEqual(['deadlock open', 'injection open', 'rounding disputed']);
  expect(report.calls.filter(({ task, prompt }) => task === 'check' && prompt.includes('rounding'))).toEqual([]);
});

test('six prompts after a five-line fix stay under 43 KB, whatever the size of the change', () => {
  for (const size of [300, 20_000]) {
    const repo = reviewed(undefined, { ids: [...'abcdef'] });
    const vote = (line, title) => ({
      file: 'a.js',
      line,
      title,
      severity: 'P1',
      detail: `${title} `.repeat(60),
      fix: 'Mend it.',
    });
    repo.commit({ 'a.js': lines(size) });
    repo.script({ '*': { findings: [vote(10, 'overflow'), vote(200, 'deadlock')] } });
    expect(repo.json().findings).toHaveLength(2);
    repo.script();
    repo.commit({
      'a.js': lines(
        size,
        Object.fromEntries([30, 70, 110, 150, 250].map((n) => [n, `const mended${n} = check(${n});`])),
      ),
    });
    const { calls } = repo.json();
    expect(calls).toHaveLength(6);
    expect(calls.reduce((sum, { prompt }) => sum + Buffer.byteLength(prompt), 0)).toBeLessThan(43_000);
  }
});

test('renaming, copying, stacking, amending or detaching sheds no finding', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(30, bug) });
  const [{ id }] = repo.json().findings;
  repo.script({ '*': { findings: [] } });
  const stillBlocked = (calls) =>
    expect(repo.json()).toMatchObject({ verdict: 'blocked', findings: [{ id }], calls: { length: calls } });
  repo.git('branch', '-m', 'renamed');
  stillBlocked(0);
  repo.git('branch', '-c', 'copied');
  repo.git('checkout', '-q', 'copied');
  stillBlocked(0);
  repo.git('checkout', '-q', '--detach');
  stillBlocked(0);
  repo.git('checkout', '-q', '-b', 'stacked');
  repo.commit({ 'b.js': 'more();\n' });
  stillBlocked(3);
  repo.git('checkout', '-q', '-b', 'amended', 'renamed');
  repo.write({ 'a.js': lines(31, bug) });
  repo.git('commit', '-qa', '--amend', '-m', 'Again');
  stillBlocked(3);
  repo.git('checkout', '-q', '-b', 'unrelated', 'main');
  repo.commit({ 'a.js': 'other();\n' });
  expect(repo.json()).toMatchObject({ verdict: 'clear', round: 1, findings: [] });
});

test('an earlier commit of a blocked branch keeps the findings that came with its coverage', () => {
  const repo = reviewed({ 'caller.js': lines(10) });
  const first = repo.commit({ 'a.js': lines(30) });
  repo.script({ '*': { findings: [{ file: 'caller.js', line: 3, title: 'breakage' }], recheck: 'present' } });
  repo.json();
  repo.commit({ 'b.js': 'more();\n' });
  repo.json();
  expect(repo.json('gate', first, '--no-review').verdict).toBe('blocked');
});

test('a new branch inherits nothing from the review of the commit that it began at', () => {
  const repo = reviewed();
  repo.git('checkout', '-q', 'main');
  repo.commit({ 'a.js': lines(30, bug) });
  expect(repo.json('gate', repo.git('rev-parse', 'HEAD')).verdict).toBe('blocked');
  repo.git('checkout', '-q', '-b', 'fresh');
  repo.commit({ 'a.js': lines(31, bug) });
  expect(repo.json()).toMatchObject({ round: 1, findings: [] });
});

test('a fix that lies only in a lock file can be confirmed, and undone', () => {
  const repo = reviewed({ 'yarn.lock': 'old\n' });
  repo.commit({ 'a.js': lines(30, bug) });
  repo.json();
  repo.script({ '*': { recheck: 'fixed' } });
  repo.write({ 'yarn.lock': 'new\n' });
  expect(repo.json().verdict).toBe('clear');
  expect(repo.json('gate', '--no-review').verdict).toBe('blocked');
});

test('a narrower base hides no finding, and makes none pre-existing', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(30, bug) });
  const [{ id }] = repo.json().findings;
  repo.commit({ 'b.js': 'more();\n' });
  expect(repo.json('HEAD~1')).toMatchObject({
    verdict: 'blocked',
    next: expect.stringMatching(/cross-review --base \w{12}`/),
  });
  repo.run(['refuse', id, '--reason', 'pre-existing', '--evidence', 'a.js:20', '--note', 'Old.']);
  repo.git('checkout', '-q', '-b', 'stacked');
  expect(repo.json('gate').verdict).toBe('blocked');
  repo.git('checkout', '-q', 'feature');
  expect(repo.json('gate').verdict).toBe('blocked');
});

test('status and decisions keep the base and the focus that the round was given', () => {
  const repo = reviewed(undefined, { focus: 'configured' });
  repo.git('branch', '-m', 'main', 'stem');
  repo.commit({ 'a.js': lines(30, bug) });
  const [{ id }] = repo.json('--base', 'stem', '--focus', 'dates').findings;
  expect(repo.run(['refuse', id, '--reason', 'deferred', '--evidence', '#1', '--note', 'Later.']).code).toBe(0);
  repo.run(['status', '--output', 'status.html']);
  expect(repo.json('status').verdict).toBe('clear');
  expect(repo.json('--base', 'stem', '--focus', 'dates').calls).toEqual([]);
});

test('adding a missing image can be the fix', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(30, bug) });
  repo.json();
  repo.script({ '*': { recheck: 'fixed' } });
  repo.write({ 'logo.png': Buffer.from([0x89, 0, 0, 1]) });
  expect(repo.json().verdict).toBe('clear');
});

test('the next step means the same change', () => {
  const repo = reviewed();
  repo.commit({ 'a.js': lines(30, bug) });
  const command = (...args) => /`cross-review ?(.*)`/.exec(repo.json(...args).next)[1];
  expect(command()).toBe('');
  expect(command('--commit', 'HEAD', '--focus', 'a b')).toBe("--commit HEAD --focus 'a b'");
  expect(command('gate')).toBe('gate feature');
  expect(command('status', 'HEAD', '--name', 'ci')).toBe('gate HEAD --name ci');
  repo.git('checkout', '-q', '-b', 'stacked');
  repo.commit({ 'b.js': 'more();\n' });
  expect(command('status', 'feature')).toBe('feature --base main');
});
