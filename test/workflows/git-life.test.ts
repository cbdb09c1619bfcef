import { expect, test } from 'vitest';
import { lines, reviewed } from '../support/lanes.ts';

const bug = 'risky(); // BUG(overflow,P1)';
const quiet = { '*': { findings: [] } };

function blocked(files, change) {
  const repo = reviewed(files);
  repo.commit(change);
  const [{ id }] = repo.json().findings;
  repo.script(quiet);
  return { repo, id };
}

test('a finding follows a short line, or its quote, out of a deleted file', () => {
  const repo = reviewed({ 'b.js': lines(20) });
  repo.commit({ 'n.js': 'function p() {\npay();\nlock(a);\nwait();\n}\n' });
  const findings = [
    { file: 'n.js', line: 2, title: 'overflow' },
    { file: 'n.js', line: 3, endLine: 4, quote: 'lock(a);', title: 'deadlock' },
  ];
  repo.script({ '*': { findings } });
  repo.json();
  repo.script({ '*': { findings: [], recheck: 'present' } });
  repo.git('rm', '-q', 'n.js');
  repo.commit({ 'b.js': `${lines(20)}function q() {\npay();\n  lock(a);\n}\n` });
  expect(
    repo
      .json()
      .findings.map(({ file, line, blocking }) => `${file}:${line} ${blocking}`)
      .sort(),
  ).toEqual(['b.js:22 true', 'b.js:23 true']);
});

test('a finding on uncommitted work follows it through a stash to another branch', () => {
  const repo = reviewed({ 'a.js': lines(20) });
  repo.write({ 'a.js': lines(20, { 5: bug }) });
  const [{ id }] = repo.json().findings;
  repo.script(quiet);
  repo.git('stash');
  repo.json();
  repo.git('checkout', '-q', '-b', 'other', 'main');
  repo.git('stash', 'pop');
  repo.commit({ 'a.js': lines(20, { 5: bug, 7: 'more();' }) });
  expect(repo.json()).toMatchObject({ verdict: 'blocked', findings: [{ id }] });
});

test("halfway through a merge or a rebase, the change and its findings are still the branch's", () => {
  const { repo, id } = blocked({ 'a.js': lines(20) }, { 'a.js': lines(20, { 5: bug }) });
  repo.git('checkout', '-q', 'main');
  repo.commit({ 'a.js': lines(20, { 6: 'theirs();' }), 'theirs.js': lines(50) });
  repo.git('checkout', '-q', 'feature');
  for (const command of ['merge', 'rebase']) {
    expect(repo.exec('git', [command, 'main']).code).toBe(1);
    repo.write({ 'a.js': lines(20, { 5: bug, 6: 'theirs();' }) });
    repo.git('add', '.');
    expect(repo.json()).toMatchObject({
      subject: { description: expect.stringContaining('(1 file, +1 -1)') },
      findings: [{ id, blocking: true }],
    });
    repo.git(command, '--abort');
  }
});

test.each(['--rebase', '--no-rebase'])(
  'pull %s on a blocked default branch leaves their work out, and a push sheds nothing',
  (how) => {
    const repo = reviewed();
    repo.git('checkout', '-q', 'main');
    repo.git('init', '-q', '--bare', '../remote.git');
    repo.git('remote', 'add', 'origin', '../remote.git');
    repo.commit({ 'theirs.js': 'theirs(); // BUG(deadlock,P1)\n' });
    repo.git('push', '-q', '-u', 'origin', 'main');
    repo.git('reset', '-q', '--hard', 'HEAD~');
    repo.commit({ 'a.js': `${bug}\n` });
    const stillBlocked = { calls: [], findings: [{ id: repo.json().findings[0].id, blocking: true }] };
    repo.git('pull', '-q', '--no-edit', how);
    expect(repo.json()).toMatchObject(stillBlocked);
    repo.git('push', '-q');
    expect(repo.json()).toMatchObject(stillBlocked);
    repo.git('reset', '-q', '--soft', how === '--rebase' ? 'HEAD~' : 'HEAD^2');
    repo.commit({ 'a.js': `${bug}\namended();\n` });
    repo.git('push', '-q', '--force');
    expect(repo.json().verdict).toBe('blocked');
  },
);

test('moving the code to an ignored place does not end its finding', () => {
  const { repo, id } = blocked(
    { '.cross-review.json': '{"ignore":["vendor"]}' },
    { 'a.js': lines(20, { 5: bug }), 'b.js': 'b();\n' },
  );
  repo.write({ 'vendor/a.js': repo.read('a.js') });
  repo.git('rm', '-q', 'a.js');
  expect(repo.json().findings).toMatchObject([{ id, file: 'vendor/a.js', blocking: true }]);
});
