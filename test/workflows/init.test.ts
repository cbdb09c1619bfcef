import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository, sandbox } from '../support/sandbox.ts';

test('the repository gets a config that loads from the base, and a schema beside it', () => {
  const box = repository({ 'src/a.ts': '' });
  box.git('checkout', '-q', 'main');
  const { code, stdout } = box.run(['init'], { cwd: join(box.dir, 'src') });
  expect([code, stdout]).toEqual([0, expect.stringContaining('counts once it is on the base branch (main)')]);
  const { $schema } = JSON.parse(box.read('.cross-review.json'));
  expect($schema).toMatch(/^\.\//);
  expect(JSON.parse(box.read($schema)).properties).toHaveProperty('lanes');
  box.commit();
  const doctor = box.run(['doctor', '--format', 'json']);
  expect([doctor.stderr, JSON.parse(doctor.stdout).notes]).toEqual(['', []]);
});

test('an existing config is never touched', () => {
  const box = repository({ '.cross-review.json': 'mine' });
  expect(box.run(['init'])).toMatchObject({ code: 2, stderr: expect.stringContaining('exists already') });
  expect([box.read('.cross-review.json'), box.git('status', '--porcelain')]).toEqual(['mine', '']);
});

test('outside a repository only --user works', () => {
  const box = sandbox();
  expect(box.run(['init'])).toMatchObject({ code: 2, stderr: expect.stringContaining('init --user') });
  expect(box.run(['init', '--user']).code).toBe(0);
  const folder = join(box.home, '.config/cross-review');
  expect(existsSync(join(folder, JSON.parse(readFileSync(join(folder, 'config.json'), 'utf8')).$schema))).toBe(true);
  expect(box.run(['doctor']).stderr).toBe('');
});
