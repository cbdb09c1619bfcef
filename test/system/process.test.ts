import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test, vi } from 'vitest';
import { findProgram } from '../../src/system/find-program.ts';
import { maxOutput, runProgram, startDetached } from '../../src/system/process.ts';
import { projectRoot } from '../support/sandbox.ts';
import { tempDir } from '../support/temp.ts';

const env = { PATH: process.env.PATH };
const sh = (script, options = {}) => runProgram('sh', ['-c', script], { cwd: tempDir(), env, ...options });
// A zombie is dead too: a container may have nothing that reaps it.
const alive = (pid) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', `${pid}`], { encoding: 'utf8' }).stdout);
const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });
const dies = (pid) => eventually(() => expect(alive(Number(pid))).toBe(false));

test('passes input and output through unchanged, with only the given environment', async () => {
  const input = `${'好'.repeat(100_000)}\r\n`;
  const result = await sh('cat; echo "$A/$HOME" >&2; exit 3', { input, env: { ...env, A: 'a' } });
  expect(result).toMatchObject({ exitCode: 3, stdout: input, stderr: 'a/\n' });
});

test('a program that reads stdin gets its end, and one that ignores a large input succeeds', async () => {
  expect((await sh('cat')).exitCode).toBe(0);
  expect((await sh('true', { input: 'x'.repeat(5_000_000) })).exitCode).toBe(0);
});

test('a program that cannot start is a result', async () => {
  const run = (program, args) => runProgram(program, args, { cwd: tempDir(), env, input: 'x' });
  expect(await run('no-such-program', [])).toMatchObject({ exitCode: null, startError: 'ENOENT' });
  expect(await run('sh', ['x'.repeat(3_000_000)])).toMatchObject({ exitCode: null, startError: 'E2BIG' });
  expect((await run('sh', ['a\0b'])).startError).toMatch(/null bytes/);
});

test('a grandchild does not outlive a clean exit', async () => {
  const result = await sh('sleep 600 & echo $!');
  expect(result.exitCode).toBe(0);
  await dies(result.stdout);
});

test('an abort kills a group that ignores SIGTERM', async () => {
  const abort = new AbortController();
  const result = await sh('trap "" TERM; sleep 600 & echo $!; wait', {
    signal: abort.signal,
    stopOn: () => abort.abort(),
  });
  expect(result).toMatchObject({ exitCode: null, signal: 'SIGKILL' });
  await dies(result.stdout);
});

test('nothing starts after an abort', async () => {
  expect(await sh('echo ran', { signal: AbortSignal.abort() })).toMatchObject({ exitCode: null, stdout: '' });
});

test('endless output is bounded', async () => {
  const result = await sh('yes');
  expect(result.overflowed).toBe(true);
  expect(result.stdout.length).toBeLessThanOrEqual(maxOutput);
});

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGHUP', 129],
])('%s exits with %i, kills the group and removes the scratch folder', async (signal, code) => {
  const [dir, tmp] = [tempDir(), tempDir()];
  const contents = `import { runProgram } from './process.ts'; import { withScratch } from './scratch.ts';
    withScratch((cwd) => runProgram('sh', ['-c', 'sleep 600 & echo $!; wait'], { cwd, env: process.env, stopOn: console.log }));`;
  const stdin = { contents, resolveDir: join(projectRoot, 'src/system') };
  buildSync({ stdin, bundle: true, platform: 'node', outfile: join(dir, 'host.cjs') });
  const host = spawn(process.execPath, [join(dir, 'host.cjs')], { env: { ...env, TMPDIR: tmp } });
  const pid = await new Promise((resolve) => host.stdout.once('data', resolve));
  expect([alive(Number(pid)), readdirSync(tmp).length]).toEqual([true, 1]);
  host.kill(signal);
  expect(await new Promise((resolve) => host.on('exit', resolve))).toBe(code);
  expect(readdirSync(tmp)).toEqual([]);
  await dies(pid);
});

test('a detached program writes both streams to its log', async () => {
  const cwd = tempDir();
  const logFile = join(cwd, 'log');
  expect(startDetached('sh', ['-c', 'echo out; echo err >&2'], { cwd, env, logFile })).toBeGreaterThan(0);
  await eventually(() => expect(readFileSync(logFile, 'utf8')).toBe('out\nerr\n'));
});

test('findProgram takes only executable files from absolute PATH entries', ({ onTestFinished }) => {
  const dir = tempDir();
  writeFileSync(join(dir, 'tool'), '', { mode: 0o755 });
  writeFileSync(join(dir, 'notes'), '');
  vi.stubEnv('PATH', `node_modules/.bin:${dir}`);
  onTestFinished(vi.unstubAllEnvs);
  expect(existsSync('node_modules/.bin/vitest')).toBe(true);
  expect(['tool', 'notes', 'vitest', dir].map(findProgram)).toEqual([
    join(dir, 'tool'),
    undefined,
    undefined,
    undefined,
  ]);
});
