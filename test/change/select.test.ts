import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lines, reviewed, withLanes } from '../support/lanes.ts';
import { sandbox } from '../support/sandbox.ts';

const one = { ids: ['a'] };
const sent = (repo, ...args) => repo.json('--dry-run', ...args).files;

test('each way of choosing a change takes the right files', () => {
  const repo = reviewed(undefined, one);
  const first = repo.commit({ 'one.js': '1\n' });
  repo.commit({ 'src/two.js': '2\n' });
  repo.write({ 'staged.js': '3\n' });
  repo.git('add', '.');
  repo.write({ 'untracked.js': '4\n' });
  const index = readFileSync(join(repo.dir, '.git/index'));

  expect(sent(repo)).toEqual(['one.js', 'src/two.js', 'staged.js', 'untracked.js']);
  expect(sent(repo, 'main')).toHaveLength(4);
  expect(sent(repo, 'feature')).toEqual(['one.js', 'src/two.js']);
  expect(sent(repo, 'HEAD~1')).toEqual(['src/two.js', 'staged.js', 'untracked.js']);
  expect(sent(repo, '--base', 'HEAD')).toEqual(['staged.js', 'untracked.js']);
  expect(sent(repo, 'main..HEAD~1')).toEqual(['one.js']);
  expect(sent(repo, '--commit', first)).toEqual(['one.js']);
  expect(sent(repo, '--staged')).toEqual(['staged.js']);
  expect(sent(repo, '--', 'src', '*ked.js')).toEqual(['src/two.js', 'untracked.js']);
  expect(repo.run(['--', 'two.js'], { cwd: join(repo.dir, 'src') }).stdout).toMatch(
    /^Round 1: feature against main, only src\/two.js/,
  );
  expect(repo.run().stdout).toMatch(/^Round 1: feature against main \(4 files, \+4 -0\), with uncommitted work\n/);
  expect(readFileSync(join(repo.dir, '.git/index'))).toEqual(index);
});

test('a partial review is kept apart and never opens the gate', () => {
  const repo = reviewed(undefined, one);
  repo.commit({ 'a.js': '1\n' });
  const patch = repo.git('diff', 'main');
  expect(repo.run(['--diff', '-'], { input: patch }).code).toBe(0);
  for (const args of [
    ['--commit', 'HEAD'],
    ['--', 'a.js'],
  ])
    expect(repo.json(...args)).toMatchObject({ code: 0, subject: { partial: true } });
  expect(repo.json('gate', '--no-review')).toMatchObject({ code: 3, calls: [] });
});

test('on the default branch the base stays until the review clears and new work arrives', () => {
  const repo = reviewed(undefined, one);
  repo.git('checkout', '-q', 'main');
  repo.commit({ 'a.js': 'x(); // BUG(crash,P1)\n' });
  expect(repo.json().verdict).toBe('blocked');
  repo.commit({ 'b.js': 'b();\n' });
  expect(repo.json()).toMatchObject({ verdict: 'blocked', round: 2 });
  repo.commit({ 'a.js': 'x();\n' });
  expect(repo.json()).toMatchObject({ verdict: 'clear', round: 3 });
  expect(repo.json()).toMatchObject({ verdict: 'clear', round: 3, calls: [] });
  repo.commit({ 'c.js': 'c();\n' });
  repo.commit({ 'd.js': 'd();\n' });
  expect(sent(repo)).toEqual(['c.js', 'd.js']);
  expect(repo.json()).toMatchObject({ round: 1, findings: [] });
});

test('pulled work is left out on the default branch', () => {
  const repo = reviewed(undefined, one);
  repo.git('checkout', '-q', 'main');
  repo.commit({ 'theirs.js': '1\n' });
  repo.git('remote', 'add', 'origin', '../elsewhere');
  repo.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  repo.git('branch', '-u', 'origin/main');
  expect(sent(repo)).toEqual(['theirs.js']);
  repo.commit({ 'one.js': '1\n' });
  repo.commit({ 'two.js': '1\n' });
  expect(sent(repo)).toEqual(['one.js', 'two.js']);
});

test('a repository with no commits is reviewed, and a patch needs no repository', () => {
  const box = withLanes(sandbox('été 文档'), one);
  const input = '--- a/a.js\n+++ b/a.js\n@@ -7 +7 @@\n-x();\n+y(); // BUG(crash,P1)\n';
  expect(box.run(['--diff', '-'], { input })).toMatchObject({ code: 1, stdout: expect.stringMatching(/a\.js:7/) });
  expect(box.run()).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^cross-review: .*not a git repository.*\n$/),
  });
  box.git('init', '-q');
  expect(box.json().verdict).toBe('empty');
  box.write({ 'a.js': 'y(); // BUG(crash,P1)\n' });
  expect(box.json().verdict).toBe('blocked');
  box.commit();
  expect(box.json()).toMatchObject({ verdict: 'blocked', calls: [] });
});

test('bad input gets one line and exit 2', () => {
  const repo = reviewed(undefined, one);
  repo.commit({ 'a.js': '1\n' });
  const refused = (args, words, options) => {
    const { code, stderr } = repo.run(args, options);
    expect([code, stderr.split('\n').length], stderr).toEqual([2, 2]);
    expect(stderr).toContain(words);
  };
  refused(['nonesuch'], '"nonesuch" is not a commit');
  refused(['--base', '12345e6'], '"12345e6"');
  refused(['--base=--output=x'], 'is not a commit');
  refused(['--staged', '--commit', 'HEAD'], 'Give only one');
  refused(['--', 'nonesuch.js'], 'matches no file');
  refused(['--', '../outside'], 'outside this repository');
  refused(['--diff', '-'], 'not a unified diff', { input: 'hello' });
  refused(['--lanes', 'z'], 'Choose from: a');
  refused(['--nonesuch'], 'Unknown argument');
  refused([], 'No backend', { env: { XDG_CONFIG_HOME: repo.root } });

  repo.git('clone', '-q', '--depth=1', '--no-single-branch', `file://${repo.dir}`, '../shallow');
  repo.git('-C', '../shallow', 'remote', 'set-head', 'origin', 'main');
  refused([], 'git fetch --unshallow', { cwd: join(repo.root, 'shallow') });
  repo.git('checkout', '-q', 'main');
  repo.git('clone', '-q', '--depth=1', '-b', 'feature', `file://${repo.dir}`, '../single');
  refused(['gate'], 'default branch is unknown', { cwd: join(repo.root, 'single') });
  refused(['--commit', 'HEAD'], 'git fetch --deepen', { cwd: join(repo.root, 'single') });
  repo.git('checkout', '-q', '--orphan', 'unrelated');
  repo.commit();
  refused([], 'no merge base');
  expect(repo.calls()).toEqual([]);
});

test("what is skipped is listed, and only the base's rules decide it", () => {
  const base = {
    '.gitattributes': 'gen/** linguist-generated\n',
    '.cross-review.json': '{"ignore":["docs/","*.snap","!keep.snap"]}',
    'docs/moved.js': lines(20),
  };
  const repo = reviewed(base, one);
  repo.git('mv', 'docs/moved.js', 'moved.js');
  repo.commit({
    '.gitattributes': '*.js linguist-generated -diff\n',
    '.cross-review.json': '{"ignore":["**"]}',
    'padded.js': `// ${'\0'.repeat(500)}\nhidden();\n`,
    ...Object.fromEntries(
      ['gen/a.js', 'docs/a.md', 'x/a.snap', 'keep.snap', 'yarn.lock', '.env'].map((path) => [
        path,
        `text of ${path}\n`,
      ]),
    ),
    'logo.png': Buffer.from([0x89, 0x50, 0, 0, 1, 0xff]),
  });
  const { skipped, calls, notes } = repo.json();
  expect(Object.fromEntries(skipped.map(({ file, reason }) => [file, reason]))).toEqual({
    ...{ 'gen/a.js': 'generated', 'docs/a.md': 'ignored', 'docs/moved.js': 'ignored', 'x/a.snap': 'ignored' },
    ...{ 'yarn.lock': 'lock file', '.env': 'credential file', 'logo.png': 'binary' },
  });
  for (const text of ['2+hidden();', '20+const value20', 'text of keep.snap']) expect(calls[0].prompt).toContain(text);
  expect(notes).toEqual([expect.stringContaining('.cross-review.json in the work tree differs')]);
});

test('lanes read a read-only copy of the snapshot while the user keeps editing', async () => {
  const repo = reviewed({ 'old.js': 'old\n', '.env': 'A=1\n' }, one);
  repo.write({ 'a.js': 'as reviewed\n' });
  repo.script({ a: { look: true, delay: 300 } });
  const { done, output } = repo.start([]);
  await expect.poll(() => output.stderr, { timeout: 20_000 }).toContain('Sending');
  repo.write({ 'a.js': 'edited meanwhile\n' });
  await done;
  const [{ seen, cwd }] = repo.calls();
  expect(seen).toEqual({ 'old.js': 'old\n', 'a.js': 'as reviewed\n' });
  expect(statSync(join(cwd, 'a.js')).mode & 0o222).toBe(0);
  expect(repo.json('status').verdict).toBe('inconclusive');
  expect(repo.json().calls[0].seen['a.js']).toBe('edited meanwhile\n');
});

test('a report written into the work tree does not become part of the change', () => {
  const repo = reviewed(undefined, one);
  repo.commit({ 'a.js': '1\n' });
  repo.write({ 'src/new.js': '2\n' });
  expect(repo.run(['status', '--export', 'src']).code).toBe(2);
  expect(sent(repo)).toContain('src/new.js');
  repo.commit();
  repo.run(['--output', 'report.html']);
  expect(repo.json()).toMatchObject({ round: 1, calls: [], subject: { uncommitted: false } });
});

test('a sparse, partial clone is reviewed without fetching the rest', () => {
  const repo = reviewed({ 'src/a.js': '1\n', 'far/b.js': '2\n' }, one);
  repo.git('config', 'uploadpack.allowFilter', 'true');
  repo.git('checkout', '-q', 'main');
  repo.git('clone', '-q', '--filter=blob:none', '--sparse', `file://${repo.dir}`, '../partial');
  repo.git('-C', '../partial', 'sparse-checkout', 'set', 'src');
  repo.write({ '../partial/src/a.js': 'edited\n' });
  repo.script({ a: { look: true } });
  expect(repo.run([], { cwd: join(repo.root, 'partial') }).code).toBe(0);
  expect(repo.calls()[0].seen).toEqual({ 'src/a.js': 'edited\n' });
});
