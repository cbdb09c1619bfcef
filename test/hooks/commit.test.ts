import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { bug, program, project } from './support.ts';

function onFeature(settings = {}) {
  const repo = project(undefined, settings);
  repo.install('--post-commit');
  repo.git('checkout', '-q', '-b', 'feature');
  return repo;
}

test('a commit starts a round on the committed work, and status --wait sees it at once', () => {
  const repo = onFeature();
  repo.write({ 'a.js': 'a\n', 'uncommitted.js': bug });
  repo.git('add', 'a.js');
  expect(repo.attempt('commit', '-qam', 'Add a')).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(repo.json('status', '--wait')).toMatchObject({ verdict: 'clear', round: 1 });
  repo.git('checkout', '-q', 'main');
  repo.git('merge', 'feature');
});

test('commits made during a round do not wait for it, and share the next one', async () => {
  const repo = onFeature({ lane: { command: ['sh', '-c', '"$HOME/lane"'] } });
  const [started, go] = [join(repo.home, 'started'), join(repo.home, 'go')];
  program(
    join(repo.home, 'lane'),
    `#!/bin/sh\ncat >'${started}'\nwhile [ -d '${repo.home}' ] && [ ! -e '${go}' ]; do sleep 0.1; done\necho '{"findings":[]}'\n`,
  );
  repo.commit({ 'a.js': 'a\n' });
  await vi.waitUntil(() => existsSync(started), { timeout: 60_000 });
  for (const name of ['b', 'c', 'd']) repo.commit({ [`${name}.js`]: `${name}\n` });
  writeFileSync(go, '');
  expect(repo.json('status', '--wait')).toMatchObject({
    verdict: 'clear',
    round: 2,
    subject: { head: repo.git('rev-parse', 'HEAD') },
  });
});

test('nothing starts during a rebase or on a detached HEAD', () => {
  const repo = project();
  repo.onBranch('feature', { 'a.js': 'a\n' });
  repo.commit({ 'b.js': 'b\n' });
  repo.install('--post-commit');
  repo.git('rebase', 'main', 'feature');
  repo.git('checkout', '-q', '--detach');
  repo.commit({ 'c.js': 'c\n' });
  expect(existsSync(join(repo.dir, '.git/cross-review'))).toBe(false);
});

test('a round that cannot start leaves the commit alone, and the existing hook still runs', () => {
  const repo = project();
  program(join(repo.hooks, 'post-commit'), '#!/bin/sh\necho own hook\n');
  repo.install('--post-commit');
  writeFileSync(join(repo.home, '.config/cross-review/config.json'), '{');
  expect(repo.attempt('commit', '-q', '--allow-empty', '-m', 'Empty')).toMatchObject({ code: 0, stderr: 'own hook\n' });
  expect(repo.run(['status', '--wait']).code).toBe(2);
});

test('status says why a round did not start, on that branch and until a round gets through', () => {
  const repo = onFeature();
  repo.write({ 'a.js': 'a\n' });
  const lock = join(repo.dir, '.git/config.lock');
  writeFileSync(lock, '');
  repo.commit();
  expect(repo.json('status', '--wait').next).toMatch(/background round failed: .*config/);
  expect(repo.json('status', 'main').next).not.toContain('failed');
  rmSync(lock);
  repo.succeed();
  expect(repo.json('status').verdict).toBe('clear');
});

test('status reports a tool that crashed after a commit, until the next commit', () => {
  const repo = onFeature();
  writeFileSync(join(repo.root, 'broken.cjs'), 'process.exit(7)');
  repo.git('config', 'crossreview.script', join(repo.root, 'broken.cjs'));
  repo.commit({ 'a.js': 'a\n' });
  expect(repo.json('status', '--wait').next).toMatch(/background round failed: .*code 7/);
  repo.install();
  repo.commit({ 'b.js': 'b\n' });
  expect(repo.json('status', '--wait').verdict).toBe('clear');
});
