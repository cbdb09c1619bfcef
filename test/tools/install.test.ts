import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectRoot, sandbox } from '../support/sandbox.ts';

const run = (program, args, cwd) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

test.each(['tarball', 'git URL'])('it works after a global install from a %s', { timeout: 600_000 }, (kind) => {
  const box = sandbox();
  for (const path of run('git', ['ls-files', '-z'], projectRoot).split('\0').filter(Boolean)) {
    cpSync(join(projectRoot, path), join(box.dir, path));
  }
  box.git('init', '-q');
  box.commit();
  const source =
    kind === 'tarball' ? join(box.dir, run('npm', ['pack', '--silent'], box.dir).trim()) : `git+file://${box.dir}`;
  const prefix = join(box.root, 'prefix');
  run('npm', ['install', '--global', '--prefix', prefix, '--no-audit', '--no-fund', source], box.root);

  const installed = (...args) => box.exec(join(prefix, 'bin/cross-review'), args, { cwd: box.root });
  expect(installed('demo')).toMatchObject({ code: 0, stdout: expect.stringContaining('CLEAR') });
  expect(installed('demo', '--format', 'html').stdout).toContain('<style');
  expect(installed('skill', 'install').code).toBe(0);
  expect(installed('init', '--user').code).toBe(0);
});
