import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runChecks } from '../../src/patches/checks.ts';
import { repository } from '../support/sandbox.ts';
import { build, change } from './support.ts';

test("checks see the patch, uncommitted work and dependencies, and cannot disturb the user's tree", async () => {
  const box = repository({
    '.gitignore': 'node_modules\n.venv\n*.gen\n.env\nbig\n',
    'pkg/index.js': 'exports.n = 1;\n',
  });
  box.write({
    'draft.txt': 'uncommitted\n',
    'node_modules/dep/index.js': 'exports.n = 10;\n',
    'version.gen': '1\n',
    '.env': 'A=1\n',
    'big/data': Buffer.alloc(21 * 2 ** 20),
    '.venv/pyvenv.cfg': '',
    '.venv/lib/python3.12/site-packages/own.pth': `${box.dir}/pkg\n`,
  });
  symlinkSync('../pkg', join(box.dir, 'node_modules/own'));
  const index = box.read('.git/index');
  const { repository: opened, patch } = await build(box, change('pkg/index.js', 'exports.n = 1;', 'exports.n = 2;'));
  const checks = [
    `test "$(node -p "require('dep').n + require('own').n")" = 12`,
    'grep -q 2 "$(cat .venv/lib/*/site-packages/own.pth)/index.js"',
    'test -f draft.txt && test -f version.gen && test ! -e .env && test ! -e big',
    'git diff --name-only HEAD | grep -q pkg/index.js',
    'echo x > draft.txt && echo x > node_modules/dep/index.js && mkdir node_modules/.cache && git add -A',
  ];
  expect(await runChecks(opened, patch.tree, checks)).toEqual([]);
  expect(['draft.txt', 'node_modules/dep/index.js', 'pkg/index.js', '.git/index'].map(box.read)).toEqual([
    'uncommitted\n',
    'exports.n = 10;\n',
    'exports.n = 1;\n',
    index,
  ]);
  expect(existsSync(join(box.dir, 'node_modules/.cache'))).toBe(false);
});

test('every failure is reported, with its output masked and cut to size', async () => {
  const box = repository({ a: '1\n' });
  const { repository: opened, patch } = await build(box, change('a', '1', '2'));
  const leak = 'echo "$PWD/a: ghp_$(echo aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6)" >&2; exit 3';
  const [first, second] = await runChecks(opened, patch.tree, [leak, 'true', 'node -p "\'ab \'.repeat(9e4)"; false']);
  expect(first).toEqual({ command: leak, ending: 'exit code 3', output: 'a: [masked key]' });
  expect(second.output.length).toBeLessThan(13_000);
});
