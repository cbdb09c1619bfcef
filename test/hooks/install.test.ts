import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectRoot } from '../support/sandbox.ts';
import { program, project } from './support.ts';

const all = ['--push', '--post-commit'];

function contents(folder) {
  return readdirSync(folder, { recursive: true })
    .sort()
    .map((name) => {
      const [path, stats] = [join(folder, name), lstatSync(join(folder, name))];
      return [
        name,
        stats.mode,
        stats.isSymbolicLink() ? readlinkSync(path) : stats.isFile() && readFileSync(path, 'hex'),
      ];
    });
}

function withFeature(files = undefined) {
  const repo = project(files);
  repo.onBranch('feature', { 'a.js': 'a\n' });
  return repo;
}

test('installing twice changes nothing, and uninstalling restores every byte', () => {
  const repo = project();
  program(join(repo.hooks, 'pre-push'), Buffer.from([0x7f, 0xff, 0xfe, 0]));
  writeFileSync(join(repo.hooks, 'post-commit'), 'not executable');
  symlinkSync('../../missing', join(repo.hooks, 'reference-transaction'));
  const gitDir = () => contents(join(repo.dir, '.git'));
  const before = gitDir();
  repo.install(...all);
  const installed = gitDir();
  expect(repo.install()).toContain('Pushes to main');
  expect(gitDir()).toEqual(installed);
  expect(repo.install('--no-push')).not.toContain('Pushes');
  expect(readFileSync(join(repo.hooks, 'pre-push'), 'hex')).toBe('7ffffe00');
  repo.succeed('hook', 'uninstall');
  expect(gitDir()).toEqual(before);
  expect(repo.succeed('hook', 'uninstall')).toContain('not on');
});

test('an older version of the script is replaced, not chained', () => {
  const repo = withFeature();
  program(join(repo.hooks, 'reference-transaction'), '#!/bin/sh\n# cross-review hook, version 0.\n');
  expect(repo.install()).not.toContain('Your own');
  repo.refused('merge', 'feature');
});

test('existing hooks keep their name, neighbours, arguments, input and exit code', () => {
  const repo = project();
  repo.addRemote();
  const log = join(repo.root, 'log');
  program(
    join(repo.hooks, 'dispatch'),
    `#!${process.execPath}
const [fs, path] = [require('fs'), require('path')];
const [, self, ...args] = process.argv;
const near = ['dispatch', '../../README.md'].map((name) => fs.existsSync(path.dirname(self) + '/' + name));
fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify([path.basename(self), args, near, fs.readFileSync(0, 'utf8')]) + '\\n');
process.exit(process.env.STOP === path.basename(self) ? 1 : 0);`,
  );
  for (const name of ['reference-transaction', 'pre-push']) symlinkSync('dispatch', join(repo.hooks, name));
  const head = repo.git('rev-parse', 'HEAD');
  const play = () => {
    writeFileSync(log, '');
    const input = `create refs/tags/a ${head}\ncreate refs/tags/b ${head}\n`;
    const codes = [
      repo.exec('git', ['update-ref', '--stdin'], { input, env: { STOP: 'reference-transaction' } }),
      repo.exec('git', ['push', 'origin', 'main:x', 'main:y'], { env: { STOP: 'pre-push' } }),
      repo.exec('git', ['push', '--dry-run']),
    ].map(({ code }) => code);
    return { codes, calls: readFileSync(log, 'utf8') };
  };
  const before = play();
  expect(before.codes).toEqual([128, 1, 0]);
  expect(repo.install('--push')).toContain('Your own pre-push hook still runs');
  expect(play()).toEqual(before);
});

test('a hook that overwrote ours is reported, then chained, and the one before it is not lost', () => {
  const repo = project();
  program(join(repo.hooks, 'pre-push'), '#!/bin/sh\necho first\n');
  repo.install('--push');
  program(join(repo.hooks, 'pre-push'), '#!/bin/sh\necho second\n');
  expect(repo.run(['doctor']).stdout).toContain('The pre-push hook is no longer in place');
  const setAside = /is now (.*)/.exec(repo.install())?.[1];
  expect(readFileSync(setAside, 'utf8')).toContain('first');
  expect(repo.run(['doctor']).stdout).not.toContain('no longer in place');
  repo.succeed('hook', 'uninstall');
  expect(repo.read('.git/hooks/pre-push')).toContain('second');
});

test('a hooks folder in the work tree gets no path of this machine, and nothing to commit', () => {
  const repo = withFeature({ 'git hooks/pre-commit': '#!/bin/sh\n' });
  repo.git('config', 'core.hooksPath', 'git hooks');
  const exclude = repo.read('.git/info/exclude');
  repo.install();
  expect(repo.git('status', '--porcelain')).toBe('');
  for (const path of [repo.root, projectRoot, process.execPath]) {
    expect(repo.read('git hooks/reference-transaction')).not.toContain(path);
  }
  const starts = repo.watchNode();
  repo.refused('merge', 'feature');
  repo.succeed('gate', 'feature');
  repo.git('merge', 'feature');
  expect(starts()).toBe(2);
  repo.succeed('hook', 'uninstall');
  expect([repo.read('.git/info/exclude'), readdirSync(join(repo.dir, 'git hooks'))]).toEqual([exclude, ['pre-commit']]);
  expect(repo.git('config', '--local', '--list')).not.toMatch(/^(hook|crossreview)\./m);
});

test('a committed hook is never moved, and both it and the gate get the refs', () => {
  const repo = project();
  repo.addRemote();
  repo.git('config', 'core.hooksPath', '.githooks');
  const own = 'while read -r ref rest; do echo "own $ref"; done\n';
  program(join(repo.dir, '.githooks/pre-push'), `#!/bin/sh\n${own}`);
  repo.commit({ 'a.js': 'a\n' });
  const { code, stderr } = repo.run(['hook', 'install', '--push']);
  if (!repo.gitIsAtLeast(54)) {
    expect([code, existsSync(join(repo.dir, '.githooks/reference-transaction'))]).toEqual([2, false]);
    program(join(repo.bin, 'cross-review'), `#!/bin/sh\nexec node '${projectRoot}/bin/cross-review.cjs' "$@"\n`);
    repo.commit({ '.githooks/pre-push': `#!/bin/sh\n${/run this again: (.*)/.exec(stderr)?.[1]}\n${own}` });
    repo.install('--push');
  }
  expect(repo.git('status', '--porcelain')).toBe('');
  repo.follow(repo.refused('push'));
  const ownLines = () => {
    const pushed = repo.attempt('push');
    expect(pushed.code).toBe(0);
    return (pushed.stdout + pushed.stderr).match(/^own.*/gm);
  };
  expect([ownLines(), ownLines()]).toEqual([['own refs/heads/main'], null]);
});

test('a global hooks folder guards only the repositories that asked', () => {
  const repo = withFeature();
  const [folder, other] = [join(repo.home, 'hooks'), join(repo.root, 'other')];
  repo.git('config', '--global', 'core.hooksPath', '~/hooks');
  repo.git('clone', '-q', '.', other);
  repo.install();
  repo.refused('merge', 'feature');
  repo.git('-C', other, 'merge', 'origin/feature');
  repo.git('-C', other, 'reset', '--hard', 'origin/main');

  repo.run(['hook', 'install'], { cwd: other });
  repo.succeed('hook', 'uninstall');
  repo.git('merge', 'feature');
  repo.refused('-C', other, 'merge', 'origin/feature');
  repo.run(['hook', 'uninstall'], { cwd: other });
  expect(readdirSync(folder)).toEqual([]);
});

test('uninstall cleans the usual folder too, after core.hooksPath has moved on', () => {
  const repo = project();
  program(join(repo.hooks, 'pre-push'), '#!/bin/sh\n');
  const before = contents(repo.hooks);
  repo.install('--push');
  repo.git('config', 'core.hooksPath', 'elsewhere');
  repo.succeed('hook', 'uninstall');
  expect(contents(repo.hooks)).toEqual(before);
});

test('a config file given at install goes on applying', () => {
  const repo = withFeature();
  writeFileSync(join(repo.root, 'gate.json'), '{"protected":["stable"]}');
  repo.install('--config', '../gate.json');
  repo.install();
  repo.git('branch', 'stable');
  repo.git('merge', 'feature');
  repo.git('checkout', '-q', 'stable');
  const message = repo.refused('merge', 'feature');
  expect(message).toMatch(/--config \/.*gate.json/);
  repo.follow(message);
  repo.git('merge', 'feature');
});

test('install says when it cannot work', () => {
  const repo = project();
  expect(repo.run(['hook'])).toMatchObject({ code: 2, stderr: expect.stringContaining('hook install') });
  expect(repo.run(['hook', 'install'], { cwd: repo.home }).code).toBe(2);
  expect(repo.run(['hook', 'install', '--config', 'missing.json']).code).toBe(2);
  repo.git('config', 'core.hooksPath', '/dev/null');
  expect(repo.run(['hook', 'install'])).toMatchObject({ code: 2, stderr: expect.stringContaining('Hooks are off') });
  expect(repo.git('config', '--list')).not.toContain('crossreview');
});
