import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bug, program, project } from '../hooks/support.ts';
import { launcher, projectRoot } from '../support/sandbox.ts';

const which = (name) => execFileSync('which', [name], { encoding: 'utf8' }).trim();
const own = 'sh -c "echo ran >>$HOME/ran"';

const managers = {
  husky: { files: { '.husky/pre-push': `${own}\n` }, install: [] },
  lefthook: {
    files: {
      'lefthook.yml': 'pre-push:\n  scripts:\n    own.sh:\n      runner: sh\n',
      '.lefthook/pre-push/own.sh': own,
    },
    install: ['install'],
  },
  'pre-commit': {
    files: {
      '.pre-commit-config.yaml': JSON.stringify({
        repos: [
          { repo: 'local', hooks: [{ id: 'own', name: 'own', entry: own, language: 'system', always_run: true }] },
        ],
      }),
    },
    install: ['install', '-t', 'pre-push'],
  },
};

function managed(name, git) {
  const { files, install } = managers[name];
  const repo = project(files);
  rmSync(join(repo.bin, 'git'));
  symlinkSync(git, join(repo.bin, 'git'));
  symlinkSync(which(name), join(repo.bin, name));
  program(join(repo.bin, 'cross-review'), `#!/bin/sh\nexec node '${launcher}' "$@"\n`);
  // lefthook would make its script executable at the first run.
  for (const path of Object.keys(files)) chmodSync(join(repo.dir, path), 0o755);
  repo.commit();
  repo.addRemote();
  repo.onBranch('feature', { 'feature.js': 'feature\n' });
  const manage = (args = install) => expect(repo.exec(name, args)).toMatchObject({ code: 0 });
  let pushes = 0;
  /** Pushes a commit that the gate has cleared, and expects the manager's own hook to run once. */
  const pushCleared = () => {
    repo.succeed();
    writeFileSync(join(repo.home, 'ran'), '');
    repo.git('push');
    expect(readFileSync(join(repo.home, 'ran'), 'utf8')).toBe('ran\n');
  };
  const commitMore = () => repo.commit({ [`${++pushes}.js`]: `${pushes}\n` });
  const expectGuarded = () => {
    repo.refused('merge', '--no-edit', 'feature');
    commitMore();
    repo.refused('push');
    pushCleared();
  };
  return { ...repo, manage, commitMore, pushCleared, expectGuarded };
}

const currentGit = join(which('lefthook'), '../git');

describe.each([
  ["this machine's git", which('git')],
  ['a current git', currentGit],
])('%s', (_, git) => {
  test.for(Object.keys(managers))('the gate and %s both run, through reinstalls and an uninstall', (name) => {
    const repo = managed(name, git);
    repo.manage();
    const said = repo.install('--push');
    expect(repo.git('status', '--porcelain')).toBe('');
    repo.expectGuarded();

    repo.manage();
    if (said.includes('run this again afterwards')) {
      expect(repo.run(['doctor']).stdout).toContain('pre-push hook is no longer in place');
      repo.install();
    }
    repo.expectGuarded();
    repo.install();
    repo.manage();

    repo.succeed('hook', 'uninstall');
    repo.commitMore();
    repo.git('push', '--dry-run');
    repo.pushCleared();
    repo.git('merge', '--no-edit', 'feature');
  });

  test.for(Object.keys(managers))('%s may be installed after the gate', (name) => {
    const repo = managed(name, git);
    const said = repo.install('--push');
    repo.manage();
    if (said.includes('run this again afterwards')) repo.install();
    repo.expectGuarded();
  });
});

test("on a current git, a new work tree that lacks husky's folder is still guarded", () => {
  const repo = managed('husky', currentGit);
  repo.manage();
  repo.install();
  const linked = join(repo.root, 'linked');
  repo.git('checkout', '-q', 'feature');
  repo.git('worktree', 'add', '-q', linked, 'main');
  const starts = repo.watchNode();
  repo.git('-C', linked, 'reset', '--hard');
  repo.refused('-C', linked, 'merge', 'feature');
  expect(starts()).toBe(1);
});

test.for([
  ['husky', { '.husky/pre-push': 'cross-review hook run pre-push "$@"\n' }],
  [
    'lefthook',
    {
      'lefthook.yml':
        'pre-push:\n  commands:\n    cross-review:\n      run: cross-review hook run pre-push {1}\n      use_stdin: true\n',
    },
  ],
])('%s can call the push gate itself', ([name, files]) => {
  const repo = managed(name, which('git'));
  repo.commit(files);
  repo.manage();
  repo.follow(repo.refused('push'));
  repo.git('push');
});

test('the hooks published for pre-commit review a commit and gate a push', () => {
  const repo = managed('pre-commit', which('git'));
  const source = join(repo.root, 'source');
  repo.git('init', '-q', source);
  cpSync(join(projectRoot, '.pre-commit-hooks.yaml'), join(source, '.pre-commit-hooks.yaml'));
  repo.git('-C', source, 'add', '-A');
  repo.git('-C', source, 'commit', '-qm', 'Hooks');
  const [rev, hooks] = [
    repo.git('-C', source, 'rev-parse', 'HEAD'),
    [{ id: 'cross-review' }, { id: 'cross-review-push' }],
  ];
  repo.commit({ '.pre-commit-config.yaml': JSON.stringify({ repos: [{ repo: source, rev, hooks }] }) });
  repo.manage(['install', '-t', 'pre-commit', '-t', 'pre-push']);
  expect(() => repo.commit({ 'a.js': bug })).toThrow('overflow');
  repo.commit({ 'a.js': 'fixed\n' });
  repo.git('push', 'origin', 'feature');
  repo.follow(repo.refused('push'));
  repo.git('push');
});
