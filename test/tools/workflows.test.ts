import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { committedLayer } from '../../src/config/layer.ts';
import { projectRoot, repository } from '../support/sandbox.ts';
import { tempDir } from '../support/temp.ts';

const read = (path) => readFileSync(join(projectRoot, path), 'utf8');
const own = existsSync(join(projectRoot, '.github/workflows'))
  ? readdirSync(join(projectRoot, '.github/workflows'))
  : [];

function actionlint(workflow) {
  const box = repository({ 'tool/action.yml': read('action.yml'), '.github/workflows/review.yml': workflow });
  const { status, stdout, error } = spawnSync('actionlint', ['-no-color'], { cwd: box.dir, encoding: 'utf8' });
  return { status, stdout, error };
}

// As a local action, so that its inputs and outputs are checked against action.yml too.
const withLocalAction = (path) => read(path).replaceAll('OWNER/cross-review@COMMIT', './tool');

test.each(['docs/examples/review.yml', 'docs/examples/matrix.yml', ...own.map((name) => `.github/workflows/${name}`)])(
  '%s passes actionlint',
  (path) => {
    for (const workflow of [read(path), withLocalAction(path)])
      expect(actionlint(workflow)).toEqual({ status: 0, stdout: '' });
  },
);

test('actionlint does read action.yml', () => {
  expect(actionlint(withLocalAction('docs/examples/review.yml').replace('comment:', 'coment:')).stdout).toContain(
    '"coment"',
  );
});

test("the action's own steps pass actionlint, set in a workflow", () => {
  const { inputs, runs } = parse(read('action.yml'));
  const declared = Object.fromEntries(Object.keys(inputs).map((name) => [name, { type: 'string' }]));
  const jobs = { steps: { 'runs-on': 'ubuntu-latest', steps: runs.steps } };
  expect(actionlint(stringify({ on: { workflow_call: { inputs: declared } }, jobs }))).toEqual({
    status: 0,
    stdout: '',
  });
});

test('the matrix has a job for each lane of its panel', () => {
  const { env, jobs } = parse(read('docs/examples/matrix.yml'));
  expect(committedLayer(env.PANEL, 'PANEL', []).lanes.map(({ id }) => id)).toEqual(jobs.lane.strategy.matrix.lane);
});

test("the action's install step makes a working program from a bare copy, with no engine warning", () => {
  const copy = tempDir();
  const tracked = spawnSync('git', ['ls-files', '-z'], { cwd: projectRoot, encoding: 'utf8' }).stdout.split('\0');
  for (const path of tracked.filter(Boolean)) cpSync(join(projectRoot, path), join(copy, path));
  const { run } = parse(read('action.yml')).runs.steps.find(({ id }) => id === 'install');
  const script = `${run} && node bin/cross-review.cjs --version`;
  const result = spawnSync('bash', ['-ec', script], {
    env: { ...process.env, GITHUB_ACTION_PATH: copy },
    encoding: 'utf8',
  });
  expect(result.stderr).not.toContain('EBADENGINE');
  expect(result).toMatchObject({ status: 0, stdout: expect.stringMatching(/\n\d+\.\d+\.\d+\n$/) });
});
