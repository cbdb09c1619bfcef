import { existsSync, lstatSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import yargs from 'yargs';
import { outputOptions, printReport } from '../../src/cli/output.ts';
import { fullReport, report } from '../support/report.ts';
import { sandbox } from '../support/sandbox.ts';
import { tempDir } from '../support/temp.ts';

const parse = (...args) => outputOptions(yargs(args)).fail(false).parseSync();

async function print(input, options, extra) {
  let stdout = '';
  const write = vi.spyOn(process.stdout, 'write').mockImplementation((text, done) => {
    stdout += text;
    done();
  });
  const code = await printReport(input, options, extra).finally(() => write.mockRestore());
  return { code, stdout };
}

afterEach(() => {
  vi.unstubAllEnvs();
  process.stdout.isTTY = undefined;
});

test('a format is named in any letter case, and a bad option is refused as it is parsed', () => {
  expect([parse('--format', 'SARIF'), parse('--format=json', '--format=Md')].map((o) => o.format)).toEqual([
    'sarif',
    'markdown',
  ]);
  expect(() => parse('--format', 'xml')).toThrow(/No format is called "xml". Choose from: text, /);
  expect(() => parse('--output', 'report.xml')).toThrow('Add --format');
  expect(() => parse('--output', tempDir(), '--format', 'json')).toThrow('is not a file name');
  expect(() => parse('--output', 'package.json/report.html')).toThrow('Cannot write');
});

test('the exit code follows the verdict', async () => {
  const codes = [];
  for (const verdict of ['clear', 'empty', 'blocked', 'inconclusive'])
    codes.push((await print(report({ verdict }), {})).code);
  expect(codes).toEqual([0, 0, 1, 3]);
});

test.each([
  ['new/folder/REPORT.HTML', undefined, '<!doctype html>'],
  ['out.sarif.json', undefined, '"$schema"'],
  ['gl-code-quality-report.json', undefined, '"check_name"'],
  ['out.json', undefined, '"consensusClear"'],
  ['out.json', 'rdjson', '"diagnostics"'],
])('--output %s (--format %s) writes the file and prints the fix list', async (name, format, mark) => {
  const output = join(tempDir(), name);
  const files = vi.fn(async () => []);
  expect((await print(fullReport(), { output, format }, { files })).stdout).toMatch(/^Round 3: /);
  expect(readFileSync(output, 'utf8')).toContain(mark);
  expect(files).toHaveBeenCalledTimes(name.endsWith('HTML') ? 1 : 0);
});

test('--output writes through a link, and "-" is stdout', async () => {
  const [target, output] = ['target', 'link.md'].map((name) => join(tempDir(), name));
  writeFileSync(target, '');
  symlinkSync(target, output);
  await print(report(), { output });
  expect([lstatSync(output).isSymbolicLink(), readFileSync(target, 'utf8').slice(0, 3)]).toEqual([true, '## ']);
  expect(JSON.parse((await print(report(), { output: '-', format: 'json' })).stdout).verdict).toBe('clear');
  expect(existsSync('-')).toBe(false);
});

test('colour goes only to a terminal that wants it', async () => {
  const output = join(tempDir(), 'out.txt');
  const colored = async () => (await print(fullReport(), { output })).stdout.includes('\x1b');
  vi.stubEnv('TERM', 'xterm').stubEnv('NO_COLOR', '');
  expect(await colored()).toBe(false);
  process.stdout.isTTY = true;
  expect(await colored()).toBe(true);
  expect(readFileSync(output, 'utf8')).not.toContain('\x1b');
  vi.stubEnv('NO_COLOR', '1');
  expect(await colored()).toBe(false);
});

test('a reader that leaves early changes neither the exit code nor the file', async () => {
  const box = sandbox();
  box.write({ 'a.json': JSON.stringify({ findings: [{ title: 'Drops the last page', file: 'a.ts', line: 1 }] }) });
  const { child, done } = box.start(['aggregate', 'a.json', '--output', 'out.json']);
  child.stdout.destroy();
  expect(await done).toMatchObject({ code: 1, stderr: '' });
  expect(JSON.parse(box.read('out.json')).verdict).toBe('blocked');
});
