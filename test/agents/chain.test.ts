import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { filesIn, targets, toolCalls, useAgents, writeHome } from './support.ts';

async function chain(box, steps) {
  const { code, stdout, stderr } = await box.start(['chain', '--json'], { input: JSON.stringify({ steps }) }).done;
  expect(code, stdout + stderr).toBe(0);
  return JSON.parse(stdout).results;
}

test("with no config, each CLI is given the one before's output as it is", async () => {
  const box = sandbox();
  const names = ['claude', 'gemini', 'codex', 'pi', 'opencode'];
  const models = { pi: 'deepseek-v4-pro', opencode: 'deepseek/deepseek-v4-pro' };
  const answerTo = (n) => `answer ${n}: $& {{previous}} 好`;
  const mock = await useAgents(box, names, { text: ({ text }) => answerTo(/question (\d)/.exec(text)?.[1]) });
  const results = await chain(
    box,
    names.map((backend, n) => ({ backend, model: models[backend], prompt: `question ${n} <{{previous}}>` })),
  );
  expect(results.map(({ output }) => output)).toEqual(names.map((_, n) => answerTo(n)));
  const sent = mock.requests.map(({ text }) => text).join('\n');
  for (const n of [1, 2, 3, 4]) expect(sent).toContain(`question ${n} <${answerTo(n - 1)}>`);
});

test.each([
  ['claude', 'workspace'],
  ['codex', 'workspace'],
  ['gemini', 'workspace'],
  ['pi', 'full'],
  ['opencode', 'full'],
])('%s writes only when sandbox_mode is %s', async (backend, sandbox_mode) => {
  const box = sandbox();
  box.write({ 'work/a.txt': 'a' });
  const mock = await useAgents(box, [backend], { text: 'Done.' });
  const tryWriting = async (settings, paths) => {
    mock.script.calls = paths.map((path) => toolCalls[backend].write(join(box.dir, path)));
    await chain(box, [{ backend, prompt: 'Write', workdir: 'work', ...settings }]);
    expect(mock.script.calls).toEqual([]);
    return Object.keys(filesIn(box.dir)).sort();
  };
  expect(await tryWriting({ approval_mode: 'none' }, ['work/new.txt'])).toEqual(['work/a.txt']);
  // Codex's workspace includes the temporary folder, where this test lives.
  const paths =
    sandbox_mode === 'workspace' && backend !== 'codex' ? ['work/new.txt', 'outside.txt'] : ['work/new.txt'];
  expect(await tryWriting({ sandbox_mode }, paths)).toEqual(['work/a.txt', 'work/new.txt']);
});

test('plan sends the request and the plan through each CLI, and merges their answers', async () => {
  const box = sandbox();
  const names = ['claude', 'codex', 'pi', 'gemini', 'opencode'];
  // Claude Code holds an answer to the schema, which wants every field.
  const blank = { file: null, line: null, endLine: null, category: null, detail: null, quote: null, fix: null };
  const text = JSON.stringify({ findings: [{ ...blank, title: 'R2 never expires', severity: 'P2' }], checks: [] });
  const mock = await useAgents(box, names, { text });
  writeHome(box, { '.config/cross-review/config.json': { lanes: names.map((id) => ({ id, ...targets[id] })) } });
  box.write({ 'plan.md': '# Reset\n\n- R1: Send a link.\n- R2: The link sets a password.\n' });
  const { code, stdout } = await box.start(['plan', 'Let users reset a password', 'plan.md', '--format', 'json']).done;
  const { lanes, findings } = JSON.parse(stdout);
  expect(code).toBe(1);
  expect(lanes.map(({ status, requestedModel }) => requestedModel ?? status)).toEqual(names.map(() => 'ok'));
  expect(findings).toMatchObject([{ file: 'plan.md', line: 4, severity: 'P1', consensus: true }]);
  const asked = mock.requests.filter(({ text }) => /reset a password.*4 - R2: The link/s.test(text));
  expect(new Set(asked.map(({ model }) => model)).size).toBe(4);
});
