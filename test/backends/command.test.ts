import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callBackend, inspectBackend } from '../support/backend.ts';
import { repository, sandbox } from '../support/sandbox.ts';

const lane = (script) => ({ backend: 'command', model: 'mine', command: ['sh', '-c', script] });

test('gets the prompt, task and model in the workspace, and answers on stdout', async () => {
  const box = sandbox();
  const reply = await callBackend(box, lane('cat; echo " $CROSS_REVIEW_TASK $CROSS_REVIEW_MODEL $(pwd)"'), {
    task: 'check',
  });
  expect(reply).toEqual({
    ok: true,
    text: `Review this. check mine ${box.dir}\n`,
    model: 'mine',
    tokens: null,
    costUsd: null,
  });
});

test('with no workspace it runs in an empty folder, which is then removed', async () => {
  const box = sandbox();
  const reply = await callBackend(box, lane('ls -A; pwd; touch left'), { workspace: null });
  expect(reply.text.startsWith(box.env.TMPDIR)).toBe(true);
  expect(readdirSync(box.env.TMPDIR)).toEqual([]);
});

test.each([
  [`echo '{"findings":[]}'; exit 1`, { kind: 'error', detail: 'exit code 1' }],
  [`echo '{"findings":[]}'; kill -9 $$`, { kind: 'error', detail: 'killed by SIGKILL' }],
  ['echo " "', { kind: 'unreadable' }],
  ['echo "Quota exceeded" >&2; exit 1', { kind: 'quota' }],
  ['echo "Selected model is at capacity"; exit 1', { kind: 'overloaded' }],
  ['echo "429 Too Many Requests" >&2; echo "Retry-After: 3" >&2; exit 1', { kind: 'rate-limit', retryAfterSeconds: 3 }],
])('%s fails', async (script, failure) => {
  expect(await callBackend(sandbox(), lane(script))).toMatchObject({ ok: false, failure });
});

test('a lane that answers only as it is stopped has timed out', async () => {
  const reply = await callBackend(sandbox(), lane('trap "echo {}; exit 0" TERM; sleep 600 & wait'), {
    signal: AbortSignal.timeout(200),
  });
  expect(reply).toMatchObject({ ok: false, failure: { kind: 'timeout' } });
});

test('a missing program is not installed', async () => {
  const target = { backend: 'command', model: 'mine', command: ['no-such-program'] };
  expect(await callBackend(sandbox(), target)).toMatchObject({ failure: { kind: 'not-installed' } });
  expect(await inspectBackend(sandbox(), target)).toMatchObject({ installed: false });
});

test("inherits the environment, without git's variables or a provider's key that it did not ask for", () => {
  const box = repository();
  const config = join(box.root, 'config.json');
  const own = {
    id: 'own',
    ...lane('echo "[$MINE,$OPENAI_API_KEY,$DEEPSEEK_API_KEY,$GIT_DIR]"'),
    env: ['DEEPSEEK_API_KEY'],
  };
  writeFileSync(config, JSON.stringify({ lanes: [own] }));
  box.write({ 'steps.json': JSON.stringify({ steps: [{ backend: 'own', prompt: 'Go' }] }) });
  const env = { MINE: 'a', OPENAI_API_KEY: 'b', DEEPSEEK_API_KEY: 'c', GIT_DIR: join(box.dir, '.git') };
  expect(box.run(['chain', '-f', 'steps.json', '--config', config], { env }).stdout).toContain('[a,,c,]');
});
