import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runProgram } from '../../src/system/process.ts';
import { callBackend } from '../support/backend.ts';
import { sandbox } from '../support/sandbox.ts';
import { targets, toolCalls, useAgents } from './support.ts';

test.each(['claude', 'codex', 'gemini'])('%s in the workspace sandbox writes there and nowhere else', async (name) => {
  const box = sandbox();
  const { write, shell } = toolCalls[name];
  const calls = [
    write(join(box.dir, 'in.txt')),
    write(join(box.home, 'out.txt')),
    shell(`touch '${box.home}/out.txt'`),
  ];
  await useAgents(box, [name], { calls });
  expect(await callBackend(box, targets[name], { sandbox: 'workspace', approval: 'auto' })).toMatchObject({ ok: true });
  expect(readdirSync(box.dir)).toEqual(['in.txt']);
  expect(readdirSync(box.home)).not.toContain('out.txt');
});

test.each(['claude', 'codex', 'pi', 'gemini', 'opencode'])(
  '%s with full access runs a command in the workspace',
  async (name) => {
    const box = sandbox();
    await useAgents(box, [name], { calls: [toolCalls[name].shell('touch ran.txt')] });
    expect(await callBackend(box, targets[name], { sandbox: 'full', approval: 'none' })).toMatchObject({ ok: true });
    expect(readdirSync(box.dir)).toEqual(['ran.txt']);
  },
);

test.each(['claude', 'gemini'])('%s fails at its turn limit', async (name) => {
  const box = sandbox();
  box.write({ a: 'a', b: 'b', c: 'c', d: 'd', e: 'e' });
  const mock = await useAgents(box, [name], {
    calls: [...'abcde'].map((file) => toolCalls[name].read(join(box.dir, file))),
  });
  expect(await callBackend(box, targets[name], { maxTurns: 2 })).toMatchObject({
    ok: false,
    failure: { kind: 'error' },
  });
  expect(mock.requests).toHaveLength(2);
});

test.each([
  ['claude', ['-p', '--output-format', 'json']],
  ['codex', ['exec', '--json', '--skip-git-repo-check', '-m', 'gpt-6-sol', '-']],
  ['gemini', ['-o', 'json', '-m', 'pro', '--skip-trust']],
])('%s resumes a session that the user began elsewhere', async (name, args) => {
  const box = sandbox();
  const mock = await useAgents(box, [name]);
  const earlier = await runProgram(name, args, { cwd: sandbox().dir, env: box.env, input: 'EARLIER-WORDS' });
  const [, resume] = /"(?:session|thread)_id": ?"(.+?)"/.exec(earlier.stdout);
  expect(await callBackend(box, targets[name], { resume, prompt: 'LATER-WORDS' })).toMatchObject({ ok: true });
  expect(mock.requests.at(-1).text).toMatch(/EARLIER-WORDS.*LATER-WORDS/s);
  const unknown = await callBackend(box, targets[name], { resume: '00000000-0000-4000-8000-000000000000' });
  expect(unknown).toMatchObject({ ok: false, failure: { kind: 'error' } });
});

test.each(['claude', 'codex', 'pi', 'gemini', 'opencode'])(
  '%s gets all of a large prompt, and stops when told to',
  async (name) => {
    const box = sandbox();
    const abort = new AbortController();
    const mock = await useAgents(box, [name], { scenario: () => abort.abort() ?? 'hang' });
    const prompt = Array.from({ length: 15_000 }, (_, line) => `${line} + @item${line}("好") $x;`).join('\n');
    const signal = AbortSignal.any([abort.signal, AbortSignal.timeout(100_000)]);
    expect(await callBackend(box, targets[name], { prompt, signal })).toMatchObject({
      ok: false,
      failure: { kind: 'timeout' },
    });
    expect(mock.requests[0].text.includes(prompt)).toBe(true);
    expect(readdirSync(box.env.TMPDIR).filter((entry) => entry.startsWith('cross-review'))).toEqual([]);
  },
);
