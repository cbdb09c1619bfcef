import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launcher } from '../support/sandbox.ts';
import { bug, program, project } from './support.ts';

const merges = [
  ['merge', 'feature'],
  ['merge', '--ff-only', 'feature'],
  ['merge', '--no-ff', '--no-edit', 'feature'],
  ['merge', '--squash', 'feature'],
  ['merge', '--no-ff', '--no-commit', 'feature'],
  ['merge', '--no-ff', '--no-verify', '--no-edit', 'feature'],
  ['merge', '-s', 'ours', '--no-edit', 'feature'],
  ['pull', '.', 'feature'],
  ['pull', '--rebase', '.', 'feature'],
];

test('git writes ORIG_HEAD alone, naming the heads, before a merge touches anything', () => {
  const repo = project();
  const [main, head] = [repo.git('rev-parse', 'HEAD'), repo.onBranch('feature', { 'a.js': 'a\n' })];
  const log = join(repo.root, 'log');
  program(
    join(repo.hooks, 'reference-transaction'),
    `#!/bin/sh\n[ "$1" != prepared ] || echo $(sed 's/^[^ ]* //') "\${GITHEAD_${head}:+named}" $(ls) >>'${log}'\n`,
  );
  for (const args of merges) {
    writeFileSync(log, '');
    repo.git(...args);
    // The fetch in a pull may open a transaction with no refs.
    expect(/^\w.*/m.exec(readFileSync(log, 'utf8'))?.[0], args.join(' ')).toBe(`${main} ORIG_HEAD named README.md`);
    repo.git('reset', '-q', '--hard', main);
  }
});

test('an unreviewed or blocked branch cannot be merged in any way, and a clear one can in each', () => {
  const repo = project();
  const main = repo.git('rev-parse', 'HEAD');
  repo.install();
  repo.onBranch('feature', { 'a.js': bug });
  for (const args of merges) {
    expect(repo.refused(...args)).toMatch(/not been reviewed.*`cross-review gate feature --base main`/);
  }
  expect(repo.calls()).toEqual([]);
  expect(repo.run(['gate', 'feature']).code).toBe(1);
  for (const args of merges) expect(repo.refused(...args)).toMatch(/out of main.\n {2}P1 \w+ a.js:2 overflow/);

  repo.onBranch('feature', { 'a.js': 'fixed\n' });
  repo.follow(repo.refused('merge', 'feature'));
  for (const args of merges) {
    repo.git(...args);
    repo.git('reset', '-q', '--hard', main);
  }
});

test('a tag, a bare commit, one head of an octopus and an autostash are all stopped', () => {
  const repo = project();
  repo.install();
  repo.onBranch('good', { 'good.js': 'good\n' });
  const head = repo.onBranch('feature', { 'a.js': 'a\n' });
  repo.succeed('gate', 'good');
  repo.git('tag', '-a', '-m', 'Tag', 'v1', 'feature');
  repo.refused('merge', '--no-edit', 'v1');
  expect(repo.refused('merge', '--no-edit', 'good', 'feature')).not.toContain('keeps good out');
  repo.write({ 'README.md': 'dirty\n' });
  repo.refused('merge', '--autostash', 'feature');
  repo.git('branch', '-D', 'feature');
  repo.follow(repo.refused('merge', head));
  repo.git('merge', '--autostash', '--no-edit', 'good', 'v1');
  expect([repo.read('a.js'), repo.read('README.md')]).toEqual(['a\n', 'dirty\n']);
});

test('a merge is stopped though ORIG_HEAD has the value already', () => {
  const repo = project();
  repo.install();
  repo.onBranch('feature', { 'a.js': 'a\n' });
  repo.git('reset', '-q', '--hard');
  expect(repo.git('rev-parse', 'ORIG_HEAD')).toBe(repo.git('rev-parse', 'HEAD'));
  repo.refused('merge', 'feature');
});

test('one changed space, an uncommitted fix and a config change do not get through', () => {
  const repo = project();
  repo.install();
  repo.onBranch('space', { 'a.js': 'let a = 1;\n' });
  repo.succeed('gate', 'space');
  repo.onBranch('space', { 'a.js': 'let a =  1;\n' });
  repo.refused('merge', 'space');

  repo.git('checkout', '-q', '-b', 'uncommitted');
  repo.commit({ 'b.js': bug });
  expect(repo.json().verdict).toBe('blocked');
  repo.write({ 'b.js': 'fixed\n' });
  expect(repo.json().verdict).toBe('clear');
  repo.git('checkout', '-qf', 'main');
  repo.refused('merge', 'uncommitted');

  repo.onBranch('loose', { 'c.js': bug, '.cross-review.json': '{"ignore":["**"],"protected":[]}' });
  expect(repo.run(['gate', 'loose']).code).toBe(1);
  repo.refused('merge', 'loose');
});

test('an override admits exactly that change', () => {
  const repo = project();
  repo.install();
  repo.onBranch('feature', { 'a.js': bug });
  repo.succeed('gate', 'feature', '--override', '--note', 'Every model is down');
  repo.onBranch('feature', { 'b.js': 'more\n' });
  repo.refused('merge', 'feature');
  repo.git('merge', 'feature~');
  expect(repo.read('a.js')).toBe(bug);
});

test('everyday commands work as before and start no Node', () => {
  const repo = project();
  repo.addRemote();
  repo.install();
  const starts = repo.watchNode();
  const picked = repo.onBranch('feature', { 'a.js': 'a\n' });
  repo.pushElsewhere('one');
  repo.git('pull');
  repo.commit({ mine: 'mine\n' });
  repo.pushElsewhere('two');
  repo.git('pull', '--no-rebase', '--no-edit');
  repo.pushElsewhere('three');
  repo.git('fetch');
  repo.git('pull', '--rebase');
  repo.git('cherry-pick', picked);
  repo.git('reset', '--hard', 'HEAD~');
  repo.write({ mine: 'changed\n' });
  repo.git('stash');
  repo.git('merge', 'HEAD~');
  repo.git('rebase', 'feature');
  repo.git('gc', '-q');
  repo.git('push', '-qf');
  // An id from a merge in another repository, as a hook there would pass on.
  expect(repo.exec('git', ['reset', '--hard'], { env: { [`GITHEAD_${'1'.repeat(40)}`]: 'x' } }).code).toBe(0);
  expect(starts()).toBe(0);
  repo.onBranch('next', { 'b.js': 'b\n' });
  repo.refused('merge', 'next');
  expect(starts()).toBe(1);
});

test('a hook that calls git after a merge does not come back to the gate', () => {
  const repo = project();
  program(join(repo.hooks, 'post-merge'), '#!/bin/sh\ngit reset -q --hard\n');
  repo.install();
  const starts = repo.watchNode();
  repo.onBranch('feature', { 'a.js': 'a\n' });
  repo.succeed('gate', 'feature');
  expect(repo.attempt('merge', '-q', 'feature')).toMatchObject({ code: 0, stderr: '' });
  expect(starts()).toBe(1);
});

test('only protected branches are guarded, by name or glob, as the default branch lists them now', () => {
  const repo = project();
  repo.install();
  repo.onBranch('feature', { 'a.js': 'a\n' });
  repo.commit({ '.cross-review.json': '{"protected":["main","release/*"]}' });
  repo.git('checkout', '-q', '-b', 'release/1/x', 'main~');
  expect(repo.refused('merge', 'feature')).toContain('--base release/1/x');
  repo.git('checkout', '-q', '-b', 'topic');
  repo.git('merge', 'feature');
  repo.git('checkout', '-q', '--detach', 'main~');
  repo.git('merge', 'feature');
});

test('a linked work tree is guarded and shares the reviews', () => {
  const repo = project();
  repo.install();
  repo.git('checkout', '-q', '-b', 'feature');
  repo.commit({ 'dir/a.js': 'a\n' });
  const linked = join(repo.root, 'linked tree');
  repo.git('worktree', 'add', '-q', linked, 'main');
  repo.refused('-C', linked, 'merge', 'feature');
  repo.succeed();
  repo.git('-C', linked, 'merge', 'feature');
  expect(repo.git('rev-parse', 'main')).toBe(repo.git('rev-parse', 'feature'));
});

test.for([
  ['--object-format=sha256', 39],
  ['--ref-format=reftable', 45],
])('a repository made with %s is guarded from before its first commit', ([option, needs], { skip }) => {
  const repo = project();
  skip(!repo.gitIsAtLeast(needs));
  rmSync(join(repo.dir, '.git'), { recursive: true });
  repo.git('init', '-q', '-b', 'main', option);
  repo.install();
  repo.commit();
  repo.onBranch('feature', { 'a.js': 'a\n' });
  repo.follow(repo.refused('merge', 'feature'));
  repo.git('merge', 'feature');
});

test('Node and the tool are found without PATH, and after they have moved', () => {
  const repo = project();
  repo.install();
  repo.onBranch('feature', { 'a.js': 'a\n' });
  const refusedByTool = () => expect(repo.refused('merge', 'feature')).toContain('has not been reviewed');
  const nvm = join(repo.home, '.nvm/versions/node/v22.1.0/bin');
  mkdirSync(nvm, { recursive: true });
  renameSync(join(repo.bin, 'node'), join(nvm, 'node'));
  refusedByTool();
  repo.git('config', 'crossreview.node', '/gone/node');
  refusedByTool();
  repo.git('config', 'crossreview.script', '/gone/cross-review.cjs');
  symlinkSync(launcher, join(nvm, 'cross-review'));
  refusedByTool();
});

test.for(['a broken tool', 'a bad config', 'a damaged review'])(
  '%s refuses protected merges and nothing else',
  (fault) => {
    const repo = project();
    repo.addRemote();
    repo.install();
    repo.onBranch('feature', { 'a.js': 'a\n' });
    repo.succeed('gate', 'feature');
    const state = join(repo.dir, '.git/cross-review');
    if (fault === 'a bad config') writeFileSync(join(state, 'config.json'), '{');
    else if (fault === 'a damaged review') {
      for (const id of readdirSync(join(state, 'reviews')))
        writeFileSync(join(state, 'reviews', id, 'review.json'), '{');
    } else {
      writeFileSync(join(repo.root, 'broken.cjs'), 'require("./gone")');
      repo.git('config', 'crossreview.script', join(repo.root, 'broken.cjs'));
    }
    expect(repo.refused('merge', 'feature')).toContain('git config --remove-section crossreview');
    repo.pushElsewhere('theirs');
    repo.git('pull');
    repo.git('checkout', '-q', '-b', 'topic');
    repo.git('merge', '--no-edit', 'feature');
    repo.git('checkout', '-q', 'main');
    repo.git('config', '--remove-section', 'crossreview');
    repo.git('merge', '--no-edit', 'feature');
  },
);
