import { expect, test } from 'vitest';
import { lines, reviewed } from '../support/lanes.ts';

function lone(severity, script, settings) {
  const repo = reviewed(undefined, settings);
  repo.commit({ 'a.js': lines(60, { 20: `risky(); // BUG(overflow,${severity},a)` }) });
  repo.script(script);
  const report = repo.json();
  return { repo, report, finding: report.findings[0], checks: report.calls.filter(({ task }) => task === 'check') };
}

test('another model can dispute a lone P2, which stays visible, and is not told who raised it', () => {
  const { report, finding, checks } = lone('P2', { '*': { check: 'wrong', reason: 'Guarded above.' } });
  expect(report.verdict).toBe('clear');
  expect(finding).toMatchObject({ status: 'disputed', blocking: false, dispute: { reason: 'Guarded above.' } });
  expect(checks).toMatchObject([{ lane: 'b' }]);
  expect(checks[0].prompt).toContain('20+risky();');
  expect(checks[0].prompt).not.toContain('model-a');
});

test.each([
  ['a confirmation earns no bump', 'P2', {}, 'open'],
  ['an objection needs a reason', 'P2', { '*': { check: 'wrong', reason: ' ' } }, 'open'],
  ['silence changes nothing', 'P2', { '*': { check: 'silent' } }, 'open'],
  ['one objection does not dispute a P1', 'P1', { b: { check: 'wrong' } }, 'open'],
  ['two do', 'P1', { b: { check: 'wrong' }, c: { check: 'minor' } }, 'disputed'],
  ['a P0 is never disputed', 'P0', { '*': { check: 'wrong' } }, 'open'],
])('%s', (_, severity, script, status) => {
  const { repo, finding } = lone(severity, script);
  expect(finding).toMatchObject({ status, severity, consensus: false });
  repo.script({ '*': { check: 'wrong' } });
  expect(repo.json()).toMatchObject({ calls: [], findings: [{ status }] });
});

test('six lone findings cost two calls, and a P3 or "crossCheck": false costs none', () => {
  const ids = [...'abcdef'];
  const repo = reviewed(undefined, { ids });
  const names = ['overflow', 'deadlock', 'injection', 'rounding', 'leak', 'timezone'];
  repo.commit(Object.fromEntries(ids.map((id, n) => [`${id}.js`, `${names[n]}(); // BUG(${names[n]},P2,${id})\n`])));
  repo.script({ '*': { check: 'wrong' } });
  const report = repo.json();
  expect(report.calls).toHaveLength(8);
  expect(report.findings.map(({ status }) => status)).toEqual(Array(6).fill('disputed'));
  expect(lone('P3', {}).checks).toEqual([]);
  expect(lone('P2', {}, { crossCheck: false }).checks).toEqual([]);
});

test("a second model's own vote reopens a disputed finding", () => {
  const { repo, finding } = lone('P2', { '*': { check: 'wrong' } });
  repo.script({ c: { findings: [{ file: 'a.js', line: 20, title: 'overflow' }] } });
  expect(repo.json('--full').findings).toMatchObject([{ id: finding.id, status: 'open', severity: 'P1' }]);
});

test('a duplicate joins the open finding that the checker names', () => {
  const { repo, finding } = lone('P2', {});
  repo.commit({ 'b.js': 'other(); // BUG(wraparound,P2,b)\n' });
  repo.script({ '*': { check: 'duplicate', of: finding.id } });
  expect(repo.json().findings).toMatchObject([{ id: finding.id, consensus: true, votes: { length: 2 } }]);
});

test('votes are located by their quote, and one on no real place is disputed without a call', () => {
  const repo = reviewed({ 'src/old.js': lines(10), 'README.md': '1\n', 'src/deep/README.md': lines(3) });
  repo.commit({ 'src/a.js': lines(60), 'src/old.js': lines(10, { 5: 'replaced();' }) });
  const findings = [
    {
      title: 'quoted',
      file: '/tmp/elsewhere/src/a.js',
      line: 3,
      quote: '41+const value41 = compute(41);',
      severity: 'P3',
    },
    { title: 'windows', file: 'C:\\work\\SRC\\a.js', line: 9, severity: 'P3' },
    { title: 'removed', file: 'old.js', quote: 'const value5 = compute(5);', severity: 'P3' },
    { title: 'shortened', file: 'deep/README.md', line: 2, severity: 'P3' },
    { title: 'invented', file: 'src/none.js', line: 1 },
    { title: 'beyond', file: 'src/a.js', line: 900, severity: 'P1' },
    { title: 'escaping', file: '../../etc/passwd', line: 1 },
  ];
  repo.script({ a: { findings } });
  const report = repo.json();
  expect(report).toMatchObject({ verdict: 'clear', calls: { length: 3 } });
  expect(
    Object.fromEntries(report.findings.map(({ title, file, line, status }) => [title, `${file}:${line} ${status}`])),
  ).toEqual({
    ...{
      quoted: 'src/a.js:41 open',
      windows: 'src/a.js:9 open',
      removed: 'src/old.js:5 open',
      shortened: 'src/deep/README.md:2 open',
    },
    ...{ invented: 'src/none.js:1 disputed', beyond: 'src/a.js:900 disputed', escaping: '../../etc/passwd:1 disputed' },
  });
});

test('with "gate": "consensus" a lone P1 does not block, unless only one model answered', () => {
  expect(lone('P1', {}, { gate: 'consensus' }).report).toMatchObject({ verdict: 'clear', consensusClear: true });
  expect(lone('P0', {}, { gate: 'consensus' }).report.verdict).toBe('blocked');
  expect(lone('P1', {}, { gate: 'consensus', ids: ['a'] }).report.verdict).toBe('blocked');
});

test('a lane that echoes its prompt has failed', () => {
  const repo = reviewed(undefined, { ids: ['a'], lane: { command: ['cat'] } });
  repo.commit({ 'a.json': '{"findings":[]}\n' });
  expect(repo.json()).toMatchObject({ verdict: 'inconclusive', lanes: [{ status: 'failed' }] });
});
