import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { namedFiles, sessionsIn } from '../../src/workflows/execute/plan.ts';
import { change, create, remove } from '../patches/support.ts';
import { repository } from '../support/sandbox.ts';
import { withWriters } from '../support/writers.ts';

const stages = ['01-plan.md', '02-dev-report.md', '03-qa-report.md', '04-review.md'];
const [old, doubled] = ['exports.scale = (n) => n;', 'exports.scale = (n) => n * 2;'];
const patch = change('src/scale.js', old, doubled);
const check = `node -e "process.exit(require('./src/scale.js').scale(2) - 4)"`;

function planned(settings) {
  const files = { 'src/scale.js': `${old}\n`, 'src/use.js': 'scale(1);\n', 'src/other.js': 'unrelated\n' };
  const box = withWriters(repository(files), { checks: [check], ...settings });
  const plan = join(box.root, 'plan.md');
  writeFileSync(plan, '# Double it\n\nMake `scale` in src/scale.js:1 double its input.\n');
  const folderIn = ({ stderr }) => / (\/.*)\n$/.exec(stderr)[1];
  return { ...box, plan, folderIn };
}

test('interrupted after each stage, it resumes there', async () => {
  const box = planned({ checks: ['if [ -e "$HOME/hang" ]; then rm "$HOME/hang"; sleep 100; fi', check] });
  const interrupt = async (signal, isDue) => {
    const { child, output, done } = box.start(['execute', box.plan, '--yes']);
    await vi.waitUntil(isDue, { timeout: 60_000 });
    const second = box.run(['execute', box.plan, '--yes']);
    expect([second.code, second.stderr]).toEqual([2, expect.stringContaining('another process')]);
    child.kill(signal);
    await done;
    return readdirSync(/Stage files: (.*)/.exec(output.stderr)[1]);
  };
  const before = box.state();
  box.answers({ backend: { hang: true } });
  expect(await interrupt('SIGINT', () => box.asked().length > 0)).toEqual(stages.slice(0, 1));

  const buggy = `${doubled} // BUG(rounding,P2)`;
  box.answers({ backend: [change('src/scale.js', old, buggy), change('src/scale.js', buggy, doubled)] });
  writeFileSync(join(box.home, 'hang'), '');
  expect(await interrupt('SIGTERM', () => !existsSync(join(box.home, 'hang')))).toEqual(stages.slice(0, 2));
  expect(box.state()).toEqual(before);
  const [draft, lead] = box.asked();
  expect([draft.task, lead.task]).toEqual(['execute', 'execute']);
  expect(['Double it', old, 'scale(1)', 'unrelated'].map((text) => draft.prompt.includes(text))).toEqual([
    true,
    true,
    true,
    false,
  ]);

  box.script({ '*': { hang: true } });
  expect(await interrupt('SIGINT', () => box.callsStarted() > 0)).toEqual(stages.slice(0, 3));
  expect([box.read('src/scale.js'), box.asked()]).toEqual([`${buggy}\n`, []]);

  box.script();
  const run = box.run(['execute', box.plan, '--yes']);
  expect([run.code, box.read('src/scale.js'), box.asked().map(({ task }) => task)]).toEqual([
    0,
    `${doubled}\n`,
    ['fix', 'fix'],
  ]);
  expect(run.stdout).toMatch(/\| src\/scale.js +\| 1 +\| 1 .*\| a +\| model-a \| 1 finding, 0 open.*To verify/s);
  const archived = box.folderIn(run);
  expect([archived, readdirSync(archived)]).toEqual([
    expect.stringContaining('/.git/cross-review/execute/archive/'),
    stages,
  ]);
  for (const name of stages) {
    expect(readFileSync(join(archived, name), 'utf8')).toMatch(/## TL;DR.*## Detail.*## Input for the next stage/s);
  }
  expect(box.state().slice(0, 3)).toEqual([...before.slice(0, 2), 'M src/scale.js']);
});

test('nothing starts without a confirmation or a readable plan', () => {
  const box = planned();
  for (const [args, reason] of [
    [[box.plan], 'not confirmed'],
    [['plans/missing.md', '--yes'], 'Cannot read'],
    [[' ', '--yes'], 'empty'],
    [['CODEX_SESSION: a1 and CODEX_SESSION: b2', '--yes'], 'two ids'],
  ]) {
    const { code, stderr } = box.run(['execute', ...args]);
    expect([code, stderr]).toEqual([2, expect.stringContaining(reason)]);
  }
  expect([box.asked(), box.calls()]).toEqual([[], []]);
});

test('a stage that fails leaves no file, and the next does not start', () => {
  const box = planned();
  const before = box.state();
  const run = () => box.run(['execute', 'Make scale() double its input', '--yes']);
  const silent = run();
  const folder = box.folderIn(silent);
  expect([silent.code, readdirSync(folder)]).toEqual([3, stages.slice(0, 1)]);
  box.answers({ backend: change('src/scale.js', old, 'exports.scale = () => 0;') });
  expect([run().code, readdirSync(folder), box.calls(), box.state()]).toEqual([3, stages.slice(0, 2), [], before]);

  writeFileSync(join(folder, stages[1]), 'oops');
  expect(run().stderr).toContain('Delete the file');
  rmSync(join(folder, stages[1]));
  box.answers({ backend: patch });
  box.script({ '*': { fail: true } });
  expect([run().code, readdirSync(folder)]).toEqual([3, stages.slice(0, 3)]);
});

test('the same plan saved another way resumes, and a kept patch applied by hand is accepted', () => {
  const box = planned({ checks: ['test -e "$HOME/ready"'] });
  box.answers({ backend: patch });
  const { stderr } = box.run(['execute', box.plan, '--yes']);
  box.exec('sh', ['-c', /run: (git .*)/.exec(stderr)[1]]);
  writeFileSync(join(box.home, 'ready'), '');
  box.asked();
  const input = `\ufeff${readFileSync(box.plan, 'utf8').replaceAll('\n', '\r\n')}\r\n`;
  expect([box.run(['execute', '-', '--yes'], { input }).code, box.asked()]).toEqual([0, []]);
});

test('a file that changes between the stages is left alone', () => {
  const box = planned();
  box.answers({ backend: patch + remove('src/other.js'), lead: { sh: `echo mine >> '${box.dir}/src/other.js'` } });
  const { code, stderr } = box.run(['execute', box.plan, '--yes']);
  expect([code, stderr]).toEqual([3, expect.stringMatching(/changed in the meantime.*The patch is kept/)]);
  expect([box.read('src/scale.js'), box.read('src/other.js')]).toEqual([`${old}\n`, 'unrelated\nmine\n']);
});

test('a run that stops before the review still reports, and never as clear', () => {
  const box = planned();
  box.write({ 'src/other.js': 'reviewed\n' });
  expect(box.run(['--output', 'report.json']).code).toBe(0);
  const stopped = { verdict: 'inconclusive', notes: [expect.stringContaining('No writer gave a patch')] };
  expect(box.json('execute', box.plan, '--yes')).toMatchObject({ ...stopped, code: 3 });
  box.run(['execute', box.plan, '--yes', '--output', 'report.json']);
  expect(JSON.parse(box.read('report.json'))).toMatchObject(stopped);

  box.answers({ backend: patch });
  const { stdout } = box.run(['execute', box.plan, '--yes', '--output', 'report.json']);
  expect(/### Changed files.*### Audit/s.exec(stdout)[0].match(/\S+\.js\w*/g)).toEqual(['src/scale.js']);
});

test('a run whose patch was taken out again is not done', () => {
  const box = planned();
  const run = () => box.run(['execute', box.plan, '--yes']);
  box.answers({ backend: patch });
  box.script({ '*': { fail: true } });
  const folder = box.folderIn(run());
  box.git('stash');
  box.script();
  expect(run()).toMatchObject({ code: 3, stderr: expect.stringContaining('no longer in the work tree') });
  rmSync(join(folder, stages[2]));
  expect([run().code, box.read('src/scale.js')]).toEqual([0, `${doubled}\n`]);
});

test('says what only the plan allows', () => {
  const box = planned({ checks: [] });
  box.commit({ 'a.test.js': 'assert(1);\n' });
  box.answers({ backend: change('a.test.js', 'assert(1);', 'assert(2);') });
  expect(box.run(['execute', 'Make a.test.js pass', '-y']).stderr).toMatch(/only since the plan.*test's assertions/);
});

test('a plan may name more than five files, but not open a hook', () => {
  const box = planned({ checks: [] });
  const paths = [...'abcdef'].map((name) => `lib/${name}.js`);
  box.answers({ backend: create('.husky/check.sh') });
  expect(box.run(['execute', 'Add .husky/check.sh now', '-y']).stderr).toContain('which is a git hook');
  box.answers({ backend: paths.map((path) => create(path)).join('') });
  expect(box.run(['execute', 'Add six modules', '-y']).stderr).toContain('more than five');
  expect(box.run(['execute', `Add ${paths.join(', ')}.`, '-y']).code).toBe(0);
});

test('reads the files and sessions that a plan names', () => {
  const plan =
    '| `src/a.ts:L10-L20` | edit |\nSee b.ts, index.ts, `my docs/x.md`, [it](./c.ts), /top/new/d.ts. Not e.g. https://x.io/e.ts or .env';
  const paths = ['src/a.ts', 'src/b.ts', 'c.ts', 'src/index.ts', 'lib/index.ts', 'my docs/x.md', '.env'];
  expect(namedFiles(plan, paths, '/top').sort()).toEqual(['c.ts', 'my docs/x.md', 'new/d.ts', 'src/a.ts', 'src/b.ts']);
  expect(sessionsIn('- **CODEX_SESSION**: `019a-b`\n- gemini_session = g1')).toEqual({ codex: '019a-b', gemini: 'g1' });
  expect(sessionsIn('CODEX_SESSION: <session_id>\nGEMINI_SESSION: N/A')).toEqual({});
});
