import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { lines, reviewed } from '../support/lanes.ts';

export const bug = lines(5, { 2: 'const total = price * 0; // BUG(overflow,P1)' });

export const which = (name) => execFileSync('which', [name], { encoding: 'utf8' }).trim();

export function program(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  chmodSync(path, 0o755);
}

/** A repository on `main` with one scripted lane, and shorthands for what the hook tests do. */
export function project(files = undefined, settings = {}) {
  const repo = reviewed(files, { ids: ['a'], ...settings });
  const { git, commit, exec, root } = repo;
  symlinkSync(which('mktemp'), join(repo.bin, 'mktemp'));
  git('checkout', '-q', 'main');
  git('branch', '-D', 'feature');
  const attempt = (...args) => exec('git', args);
  const succeed = (...args) => {
    const result = repo.run(args);
    expect(result, result.stdout + result.stderr).toMatchObject({ code: 0 });
    return result.stdout;
  };
  /** Commits on a branch, making it if need be, and comes back. */
  const onBranch = (name, changes) => {
    attempt('branch', name);
    git('checkout', '-q', name);
    const id = commit(changes);
    git('checkout', '-q', '-');
    return id;
  };
  /** Everything that a refused merge must leave alone. */
  const state = () => [
    git('for-each-ref'),
    git('status', '--porcelain=2', '--branch', '--show-stash'),
    git('diff', 'HEAD'),
    ['MERGE_HEAD', 'SQUASH_MSG', 'MERGE_MSG', 'MERGE_AUTOSTASH'].filter((name) =>
      existsSync(join(repo.dir, '.git', name)),
    ),
  ];
  /** Runs git, expects the gate to stop it, and gives the message. */
  const refused = (...args) => {
    const before = state();
    const { code, stdout, stderr } = attempt(...args);
    expect(code, args.join(' ')).not.toBe(0);
    expect(stdout + stderr).toContain('cross-review: ');
    expect(state()).toEqual(before);
    return stdout + stderr;
  };
  /** Runs the command that a refusal printed. */
  const follow = (message) => succeed(...(/`cross-review (gate .*)`/.exec(message)?.[1].split(' ') ?? [message]));
  const remote = join(root, 'remote.git');
  const addRemote = () => {
    git('init', '-q', '--bare', '-b', 'main', remote);
    git('remote', 'add', 'origin', remote);
    git('push', '-q', '-u', 'origin', 'main');
  };
  /** Someone else pushes to main. */
  const pushElsewhere = (name, text = 'theirs\n') => {
    const other = join(root, 'other');
    rmSync(other, { recursive: true, force: true });
    git('clone', '-q', remote, other);
    writeFileSync(join(other, name), text);
    for (const args of [
      ['add', '-A'],
      ['commit', '-qm', 'Theirs'],
      ['push', '-q'],
    ])
      git('-C', other, ...args);
  };
  /** Has the hooks start Node through a wrapper, and gives the function that counts those starts. */
  const watchNode = () => {
    const [wrapper, log] = [join(root, 'watched/node'), join(root, 'node-starts')];
    writeFileSync(log, '');
    program(wrapper, `#!/bin/sh\nprintf x >>'${log}'\nexec '${process.execPath}' "$@"\n`);
    git('config', 'crossreview.node', wrapper);
    return () => readFileSync(log).length;
  };
  const install = (...flags) => succeed('hook', 'install', ...flags);
  const [major, minor] = git('version').match(/\d+/g).map(Number);
  const gitIsAtLeast = (wanted) => major > 2 || minor >= wanted;
  const shorthands = { attempt, succeed, onBranch, refused, follow, install, addRemote, pushElsewhere, watchNode };
  return { ...repo, ...shorthands, gitIsAtLeast, hooks: join(repo.dir, '.git/hooks') };
}
