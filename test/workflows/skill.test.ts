import { lstatSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { refusalReasons } from '../../src/core/finding.ts';
import { digest } from '../../src/core/text.ts';
import { reviewed } from '../support/lanes.ts';
import { projectRoot, repository, sandbox } from '../support/sandbox.ts';

const read = (path) => readFileSync(path, 'utf8');
const skillIn = (...folder) => join(...folder, 'skills/cross-review/SKILL.md');
const shipped = read(skillIn(projectRoot));
const install = (box, args = [], options = {}) => box.run(['skill', 'install', ...args], options);

test('the skill ships, has the front matter that agents need, and names every refusal reason', () => {
  expect(JSON.parse(read(join(projectRoot, 'package.json'))).files.join()).toMatch(/\bskills\b/);
  expect(shipped).toMatch(/^---\nname: cross-review\ndescription: [^:\n]{1,1024}\n---\n/);
  for (const reason of refusalReasons) expect(shipped).toContain(`\`${reason}\``);
});

test('it installs for the user, and a second run changes nothing, even after a change to CRLF', () => {
  const box = sandbox();
  expect(install(box)).toMatchObject({ code: 0, stdout: expect.stringContaining('$cross-review in Codex') });
  const paths = [skillIn(box.home, '.claude'), skillIn(box.home, '.agents')];
  for (const path of paths) expect(read(path).startsWith(shipped)).toBe(true);
  writeFileSync(paths[0], read(paths[0]).replaceAll('\n', '\r\n'));
  expect(install(box).stdout.match(/^Up to date/gm)).toHaveLength(2);
  expect(readdirSync(box.dir)).toEqual([]);
});

test("CLAUDE_CONFIG_DIR moves the user's copy, and --project writes at the repository's root", () => {
  const box = repository({ 'src/a.js': '' });
  const env = { CLAUDE_CONFIG_DIR: join(box.home, 'work') };
  install(box, ['--project'], { env, cwd: join(box.dir, 'src') });
  expect(box.git('ls-files', '--others').split('\n')).toEqual([skillIn('.agents'), skillIn('.claude')]);
  expect(readdirSync(box.home)).toEqual(['.gitconfig']);
  install(box, [], { env });
  expect(read(skillIn(box.home, 'work'))).toContain(shipped);
  expect(readdirSync(box.home)).not.toContain('.claude');
});

test("an older release's file is updated, through a link", () => {
  const box = sandbox();
  install(box);
  const [path, real] = [skillIn(box.home, '.claude'), join(box.root, 'dotfile.md')];
  renameSync(path, real);
  symlinkSync(real, path);
  writeFileSync(real, `Old\n\n<!-- Written by cross-review skill install: ${digest('Old\n')} -->\n`);
  expect(install(box)).toMatchObject({ code: 0, stdout: expect.stringContaining(`Updated ${path}`) });
  expect(lstatSync(path).isSymbolicLink()).toBe(true);
  expect(read(real)).toContain(shipped);
});

test('an edited file is kept, and --force loses none of its versions', () => {
  const box = sandbox();
  install(box);
  const path = skillIn(box.home, '.agents');
  const edits = [read(path).replace('exactly one', 'two'), `${read(path)}Mine\n`];
  for (const edited of edits) {
    writeFileSync(path, edited);
    expect(install(box)).toMatchObject({ code: 2, stdout: expect.stringContaining(`Kept ${path}`) });
    expect(read(path)).toBe(edited);
    expect(install(box, ['--force'])).toMatchObject({ code: 0, stdout: expect.stringContaining(`${path}.bak`) });
    expect(read(path)).toContain(shipped);
  }
  expect([read(`${path}.bak`), read(`${path}.bak2`)]).toEqual(edits);
});

test('wrong usage names its cause', () => {
  const box = sandbox();
  expect(install(box, ['--project'])).toMatchObject({ code: 2, stderr: expect.stringContaining('git work tree') });
  expect(box.run(['skill', 'remove'])).toMatchObject({ code: 2, stderr: expect.stringContaining('install') });
  writeFileSync(join(box.home, '.claude'), '');
  expect(install(box)).toMatchObject({ code: 2, stderr: expect.stringContaining('.claude') });
});

test("the skill's commands work as it writes them", () => {
  const box = reviewed();
  box.commit({ 'a.js': 'run(); // BUG(leak,P2)\n' });
  box.script({ '*': { delay: 3000 } });
  const [start, wait, show, refuse] = [...shipped.matchAll(/`cross-review ([^`]+)`/g)].map(([, words]) => words);
  const run = (command, values = {}) => box.run(command.split(' ').map((word) => values[word] ?? word));
  expect(run(`${start} --focus leaks`).code).toBe(0);
  expect(run(wait, { 100: '0.1' })).toMatchObject({ code: 3, stdout: expect.stringContaining('still running') });
  const finished = run(wait);
  expect(finished.code).toBe(1);
  const ID = /^P1 +(\w+)/m.exec(finished.stdout)[1];
  expect(run(show, { ID }).stdout).toContain('leak');
  run(refuse, { ID, R: 'intended', E: 'README.md:1', TEXT: 'Decided there' });
  expect(box.json('status').findings).toMatchObject([{ id: ID, status: 'refused' }]);
});
