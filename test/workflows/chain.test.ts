import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const programs = {
  echo: 'cat',
  where: 'echo "$PWD $CROSS_REVIEW_TASK $CROSS_REVIEW_SANDBOX $CROSS_REVIEW_MODEL"',
  fail: 'echo broke >&2; exit 4',
  flaky: 'echo call >> "$HOME/calls"; echo "stream disconnected" >&2; exit 1',
  mkdir: 'mkdir made; echo done',
  touch: 'touch "$HOME/ran"; echo done',
  slow: 'sleep 60',
};

/** A folder that is not a repository, with one command lane a program. */
function setUp() {
  const box = sandbox();
  const lanes = Object.entries(programs).map(([id, text]) => ({ id, backend: 'command', command: ['sh', '-c', text] }));
  lanes.push({
    id: 'spare',
    backend: 'command',
    command: ['false'],
    fallback: [{ backend: 'command', model: 'other', command: ['cat'] }],
  });
  lanes.push({
    id: 'absent',
    backend: 'gemini',
    model: 'flash',
    fallback: [{ backend: 'command', model: 'other', command: ['cat'] }],
  });
  const config = join(box.root, 'config.json');
  writeFileSync(config, JSON.stringify({ lanes }));
  const chain = (steps, args = [], more = {}) =>
    box.run(['chain', '--config', config, ...args], { input: JSON.stringify({ steps, ...more }) });
  const json = (steps, more) => JSON.parse(chain(steps, ['--json'], more).stdout);
  return { ...box, chain, json };
}

const step = (backend, more = {}) => ({ backend, prompt: 'Go', ...more });

test('text shows each output under its heading, then a table', () => {
  const box = setUp();
  const steps = [step('echo', { name: 'analyze', prompt: 'one' }), step('echo', { prompt: '{{previous}} two' })];
  box.write({ 'p.json': `\ufeff${JSON.stringify({ steps }, null, 2).replaceAll('\n', '\r\n')}` });
  const { code, stdout } = box.chain([], ['-f', 'p.json']);
  expect(code).toBe(0);
  expect(stdout.replace(/\d\.\ds/g, '0.0s')).toBe(`[1/2] analyze (echo)
one

[2/2] Step 2 (echo)
one two

STEP  BACKEND  STATUS  DURATION  NAME
1     echo     OK      0.0s      analyze
2     echo     OK      0.0s      -

2 of 2 steps completed in 0.0s.
`);
});

test("JSON has clinvk's fields, and {{previous}} is literal, and empty at first", () => {
  const steps = [
    step('echo', { name: 'a', prompt: '$& {{prev{{previous}}ious}}' }),
    step('echo', { prompt: '<{{previous}}>' }),
  ];
  const common = { backend: 'echo', model: 'command', duration_seconds: expect.any(Number), exit_code: 0 };
  expect(setUp().json(steps)).toEqual({
    ...{ total_steps: 2, completed_steps: 2, failed_step: 0, total_duration_seconds: expect.any(Number) },
    results: [
      { step: 1, name: 'a', output: '$& {{previous}}', ...common },
      { step: 2, name: '', output: '<$& {{previous}}>', ...common },
    ],
  });
});

test('it stops at the first failure, whatever stop_on_failure says', () => {
  const box = setUp();
  const run = box.chain([step('echo'), step('fail'), step('touch')], ['--format', 'json'], { stop_on_failure: false });
  expect(run.code).toBe(1);
  expect(JSON.parse(run.stdout)).toMatchObject({
    ...{ total_steps: 3, completed_steps: 1, failed_step: 2 },
    results: [{ output: 'Go' }, { exit_code: 1, output: '', error: 'error (exit code 4: broke)' }],
  });
  expect(existsSync(join(box.home, 'ran'))).toBe(false);
  expect(box.chain([step('fail')], ['-f', '-']).stdout).toMatch(/Failed: error .*FAILED.*Stopped at step 1/s);
});

test('a step is read-only unless it says otherwise, and pass_working_dir carries its folder', () => {
  const box = setUp();
  box.write({ 'sub/a': '' });
  const steps = [
    step('where', { workdir: 'sub', sandbox_mode: 'workspace', model: 'm' }),
    step('where', { approval_mode: 'none' }),
  ];
  const outputs = (more) => box.json(steps, more).results.map(({ output }) => output.trim());
  expect(outputs()).toEqual([`${box.dir}/sub chain workspace m`, `${box.dir} chain read-only command`]);
  expect(outputs({ pass_working_dir: true })[1]).toBe(`${box.dir}/sub chain read-only command`);
});

test("a step that writes may create a later step's folder", () => {
  const steps = [
    step('mkdir', { sandbox_mode: 'workspace' }),
    step('echo', { workdir: 'made' }),
    step('echo', { workdir: 'never' }),
  ];
  const { failed_step, results } = setUp().json(steps);
  expect([failed_step, results[2].error]).toEqual([3, expect.stringContaining('never is not a folder')]);
});

test.each([
  [step('echo', { max_turns: 3 }), 'no turn limit. Change "max_turns"'],
  [step('echo', { sandbox_mode: 'full', approval_mode: 'always' }), 'nobody can approve'],
  [step('api', { sandbox_mode: 'workspace' }), 'no tools to write with'],
  [step('api', { workdir: '.' }), 'reads no files'],
  [step('echo', { workdir: 'missing' }), 'missing is not a folder'],
  [step('claude'), 'claude is not installed'],
  [step('nobody'), 'no backend or lane is called "nobody"'],
])('%j is an error before any step runs', (bad, message) => {
  const box = setUp();
  const { code, stdout, stderr } = box.chain([step('touch'), bad]);
  expect({ code, stdout, ran: existsSync(join(box.home, 'ran')) }).toEqual({ code: 2, stdout: '', ran: false });
  expect(stderr).toMatch(/^cross-review: stdin: step 2: .*\n$/);
  expect(stderr).toContain(message);
});

test("a read-only step uses its lane's fallback, and a step that may write runs only once", () => {
  const box = setUp();
  const { results } = box.json([step('spare'), step('flaky', { sandbox_mode: 'workspace' })]);
  expect(results).toMatchObject([
    { model: 'other', output: 'Go' },
    { error: expect.stringContaining('not tried again') },
  ]);
  expect(readFileSync(join(box.home, 'calls'), 'utf8')).toBe('call\n');
});

test('--timeout ends a step that hangs', () => {
  const { code, stdout } = setUp().chain([step('slow')], ['--timeout', '0.2']);
  expect([code, stdout]).toEqual([1, expect.stringContaining('timed out')]);
});

test('names and output cannot steer a terminal or a CI runner', () => {
  const text = 'a\x1b[2J\x07\n::error::b';
  const box = setUp();
  const { stdout, stderr } = box.chain([step('echo', { name: text, prompt: text, [text]: 1 })]);
  expect(stdout).toContain('a\\u001b[2J');
  for (const live of ['\x1b', '\x07', '\n::']) expect(stdout + stderr).not.toContain(live);
  expect(box.json([step('echo', { prompt: text })]).results[0].output).toBe(text);
});

test('a fallback that cannot honour a setting does not count as a way to run the step', () => {
  const box = setUp();
  expect(box.json([step('absent')]).results[0].output).toBe('Go');
  const { code, stderr } = box.chain([step('touch'), step('absent', { max_turns: 2 })]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('step 2: gemini is not installed')]);
  expect(existsSync(join(box.home, 'ran'))).toBe(false);
});
