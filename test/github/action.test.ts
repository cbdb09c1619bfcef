// Plays the steps of action.yml as a runner would, with a folder in place of the cache service.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { github } from '../support/github-mock.ts';
import { lines, withLanes } from '../support/lanes.ts';
import { projectRoot } from '../support/sandbox.ts';
import { tempDir } from '../support/temp.ts';

const action = parse(readFileSync(join(projectRoot, 'action.yml'), 'utf8'));
const steps = Object.fromEntries(action.runs.steps.map((step) => [step.id, step]));
const buggy = { 'src/a.js': lines(60, { 10: 'leak(); // BUG(leak,P2)' }) };

function copyLedger(from, to) {
  const isCached = picomatch(steps.save.with.path.trim().split('\n'));
  for (const path of readdirSync(from, { recursive: true }).filter((path) => isCached(path)))
    cpSync(join(from, path), join(to, path), { recursive: true });
}

/** One job on a fresh runner. The lanes come in through the `config` input. */
async function job(hub, head, { inputs = {}, cache = tempDir(), attempt = 1, ref = 'main', acts } = {}) {
  const box = hub.clone({}, ref);
  box.script(acts);
  const temp = tempDir();
  const [event, output, summary] = ['event.json', 'output', 'summary'].map((name) => join(temp, name));
  writeFileSync(event, JSON.stringify({ pull_request: { number: 7, head: { sha: head } } }));
  for (const file of [output, summary]) writeFileSync(file, '');
  const config = readFileSync(join(box.home, '.config/cross-review/config.json'), 'utf8');
  const given = { token: 'writer', config, ...inputs };
  const restored = readdirSync(cache).length > 0 ? 'an-earlier-key' : '';
  const evaluate = (expression) => {
    const name = /inputs\.(\w+)/.exec(expression)?.[1];
    return name ? (given[name] ?? action.inputs[name].default) : restored;
  };
  const play = async ({ run, env }) => {
    const child = spawn('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', run], {
      cwd: box.dir,
      stdio: ['ignore', 'pipe', 'pipe'],
      env: {
        ...{ ...box.env, GITHUB_TOKEN: undefined, XDG_CONFIG_HOME: temp, RUNNER_TEMP: temp, CI: 'true' },
        ...{ GITHUB_ACTION_PATH: projectRoot, GITHUB_REPOSITORY: 'acme/shop', GITHUB_EVENT_PATH: event },
        ...{ GITHUB_OUTPUT: output, GITHUB_STEP_SUMMARY: summary, GITHUB_RUN_ID: '1', GITHUB_RUN_ATTEMPT: attempt },
        ...Object.fromEntries(Object.entries(env).map(([name, expression]) => [name, evaluate(expression)])),
      },
    });
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    return { code, stdout, stderr };
  };
  copyLedger(cache, box.dir);
  const begun = await play(steps.begin);
  if (begun.code !== 0) return begun;
  const result = await play(steps.review);
  copyLedger(box.dir, cache);
  const outputs = Object.fromEntries(
    [...readFileSync(output, 'utf8').matchAll(/^(\w+)=(.*)$/gm)].map((m) => m.slice(1)),
  );
  return { ...result, ...outputs, summary: readFileSync(summary, 'utf8'), calls: box.calls(), box };
}

test('no script has an expression in it, and the three cache steps name the same files', () => {
  expect(action.runs.steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
  expect([steps.ledger.with.path, steps.saved.with.path]).toEqual([steps.save.with.path, steps.save.with.path]);
  expect(steps.ledger.with.key.startsWith(steps.ledger.with['restore-keys'])).toBe(true);
});

test('a re-run cannot shake off a finding, nor can a push that leaves it; a fix passes', async () => {
  const hub = await github();
  const cache = tempDir();
  const head = hub.push(buggy);
  const first = await job(hub, head, { cache, inputs: { comment: 'true' } });
  expect(first).toMatchObject({ code: 1, verdict: 'blocked', summary: expect.stringContaining('leak') });
  expect(first.stdout).toContain('::error file=src/a.js,line=10,');
  expect(JSON.parse(readFileSync(first.sarif, 'utf8')).runs[0].results).toHaveLength(1);
  expect([hub.state.comments.length, hub.state.inline.length]).toEqual([1, 1]);
  expect([first.box.git('status', '--porcelain'), first.box.read('src/a.js')]).toEqual(['', lines(60)]);

  const forgetful = { '*': { findings: [] } };
  expect(await job(hub, head, { cache, attempt: 2, acts: forgetful })).toMatchObject({ code: 1, calls: [] });
  const evicted = await job(hub, head, { attempt: 3, acts: forgetful });
  expect(evicted).toMatchObject({ code: 3, stdout: expect.stringContaining('not in the cache') });
  expect((await job(hub, hub.push({ 'b.js': 'b();\n' }), { cache, acts: forgetful })).code).toBe(1);
  const fixed = hub.push({ 'src/a.js': lines(60, { 10: 'closed();' }) });
  expect(await job(hub, fixed, { cache })).toMatchObject({ code: 0, verdict: 'clear' });
  expect(await job(hub, head, { cache, attempt: 4 })).toMatchObject({ code: 2, calls: [] });
});

test("a developer refuses CI's finding from its artifact, and the refusal travels with the branch", async () => {
  const hub = await github();
  const cache = tempDir();
  const { folder } = await job(hub, hub.push(buggy), { cache });
  const [{ id }] = JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8')).findings;
  const developer = withLanes(hub.author);
  developer.run(['status', '--import', join(folder, 'findings.json')]);
  developer.run(['refuse', id, '--reason', 'false-positive', '--evidence', 'src/a.js:30', '--note', 'Closed there']);
  developer.run(['status', '--export', '.cross-review/decisions.json']);
  const head = hub.push();
  expect((await job(hub, head, { cache, inputs: { decisions: 'false' } })).code).toBe(1);
  expect(await job(hub, head, { cache })).toMatchObject({ code: 0, summary: expect.stringContaining('Closed there') });
});

test("a command lane is never started from a checkout of the pull request's code", async () => {
  const hub = await github();
  const ran = join(tempDir(), 'ran');
  const head = hub.push({ 'lane.sh': `touch ${ran}\n` });
  const config = JSON.stringify({ lanes: [{ id: 'own', backend: 'command', command: ['sh', 'lane.sh'] }] });
  const result = await job(hub, head, { ref: 'refs/pull/7/head', inputs: { config } });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('base.sha') });
  expect(existsSync(ran)).toBe(false);
  // Nor from the copy of the change that lanes work in, when the base has no such file.
  expect((await job(hub, head, { inputs: { config } })).stderr).toContain('names lane.sh');
  expect(existsSync(ran)).toBe(false);
});

test('a matrix of lanes is joined, and a lane that runs again gives its stored answer', async () => {
  const hub = await github();
  const head = hub.push(buggy);
  const [reports, cache] = [tempDir(), tempDir()];
  await job(hub, head, { cache, inputs: { lane: 'a' } });
  const jobs = {
    a: await job(hub, head, { cache, attempt: 2, inputs: { lane: 'a' }, acts: { a: { findings: [] } } }),
    b: await job(hub, head, { inputs: { lane: 'b' } }),
    c: await job(hub, head, { inputs: { lane: 'c' }, acts: { c: { fail: true } } }),
  };
  expect(Object.values(jobs).map(({ code }) => code)).toEqual([0, 0, 3]);
  for (const [lane, { folder }] of Object.entries(jobs)) cpSync(folder, join(reports, lane), { recursive: true });
  const joined = await job(hub, head, { inputs: { reports } });
  expect(joined).toMatchObject({ code: 1, verdict: 'blocked', calls: [] });
  expect(joined.stdout).toMatch(/lane c failed[\s\S]*cross-review P1/);
  expect((await job(hub, hub.push({ 'b.js': 'b();\n' }), { inputs: { reports } })).stderr).toContain('are not of');
});
