import { expect, test } from 'vitest';
import { laneOf } from '../../src/workflows/chain/lane.ts';

/** Everything is installed, and agents that serve many providers are logged in to DeepSeek only. */
const probe = async ({ provider }) => ({
  installed: true,
  version: null,
  loggedIn: !provider || provider === 'deepseek',
});
const choose = (backend, model, lanes) => laneOf({ backend, model, prompt: 'Go' }, lanes, probe);

test.each([
  ['claude', undefined, { backend: 'claude', model: 'opus' }],
  ['Codex', undefined, { backend: 'codex', model: 'gpt-6-sol' }],
  ['gemini', 'balanced', { backend: 'gemini', model: 'flash' }],
  ['claude', 'fast', { backend: 'claude', model: 'haiku' }],
  ['claude', 'claude-opus-4-5-20251101', { backend: 'claude', model: 'claude-opus-4-5-20251101' }],
  ['pi', undefined, { backend: 'pi', provider: 'deepseek', model: 'deepseek-v4-pro' }],
  ['pi', 'quick', { backend: 'pi', provider: 'deepseek', model: 'deepseek-flash' }],
  ['api', 'deepseek-flash', { backend: 'api', provider: 'deepseek', model: 'deepseek-flash' }],
  ['opencode', 'xai/grok', { backend: 'opencode', model: 'xai/grok' }],
  ['astra', undefined, { backend: 'codex', model: 'gpt-6-astra' }],
])('with no config, %s and the model %s', async (backend, model, target) => {
  expect(await choose(backend, model)).toEqual({ id: backend.toLowerCase(), ...target });
});

const fallback = [{ backend: 'codex', model: 'gpt-6-astra' }];
const local = { id: 'local', backend: 'api', model: 'qwen', baseUrl: 'http://localhost:11434' };
const lanes = [
  { id: 'sol', backend: 'codex', model: 'gpt-6.1-sol', fallback },
  { id: 'claude', backend: 'command', model: 'a', command: ['a'] },
  { id: 'b', backend: 'command', model: 'b', command: ['b'] },
  local,
];

test("a configured lane is found by its id, before a backend's name, or by its backend", async () => {
  expect(await choose('claude', undefined, lanes)).toBe(lanes[1]);
  expect(await choose('codex', undefined, lanes)).toBe(lanes[0]);
  expect(await choose('api', 'qwen', lanes)).toMatchObject(local);
  expect(await choose('command', 'b', lanes)).toMatchObject({ command: ['b'] });
});

test('a step that names a model gets no fallback', async () => {
  expect(await choose('sol', 'balanced', lanes)).toMatchObject({ model: 'gpt-6.1-terra', fallback: [] });
  expect(await choose('local', 'llama', lanes)).toMatchObject({ ...local, model: 'llama' });
});

test.each([
  ['command', undefined, lanes, 'Name one: claude, b.'],
  ['command', undefined, undefined, 'no command lane is configured'],
  ['pi', 'grok', undefined, 'Write it as PROVIDER/grok'],
  ['qwen', undefined, lanes, 'api, command, sol, b, local.'],
])('%s with the model %s is not guessed at', async (backend, model, configured, message) => {
  await expect(choose(backend, model, configured)).rejects.toThrow(message);
});
