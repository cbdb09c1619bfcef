import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { callBackend, inspectBackend, strictSchema } from '../support/backend.ts';
import { scriptedAnswer, startMock } from '../support/mock-model.ts';
import { sandbox } from '../support/sandbox.ts';

const keys = {
  OPENAI_API_KEY: 'key-openai',
  ANTHROPIC_API_KEY: 'key-anthropic',
  DEEPSEEK_API_KEY: 'key-deepseek',
  OPENROUTER_API_KEY: 'key-openrouter',
};
const keysIn = (request) => JSON.stringify(request.headers).match(/key-\w+/g) ?? [];

async function served(provider, script) {
  const [box, mock] = [sandbox(), await startMock(script)];
  Object.assign(box.env, keys, provider && { [`${provider.toUpperCase()}_BASE_URL`]: mock.url });
  const model = provider === 'anthropic' ? 'claude-opus-5-6' : 'gpt-6-sol';
  const target = { backend: 'api', model, ...(provider ? { provider } : { baseUrl: `${mock.url}/v1` }) };
  return {
    box,
    mock,
    target,
    ask: (call, more) => callBackend(box, { ...target, ...more }, { schema: strictSchema, ...call }),
  };
}

describe.each([
  ['openai', { store: false, reasoning: { effort: 'high' }, text: { format: { type: 'json_schema', strict: true } } }],
  ['anthropic', { output_config: { effort: 'high', format: { type: 'json_schema' } } }],
  ['deepseek', { response_format: { type: 'json_object' } }],
  ['openrouter', { reasoning_effort: 'high', response_format: { type: 'json_schema' } }],
  [undefined, { response_format: { type: 'json_schema' } }],
])('provider %s', (provider, body) => {
  test('streams a structured answer, with its own key only', async () => {
    const { mock, target, ask } = await served(provider);
    expect(await ask({}, { effort: 'high' })).toEqual({
      ok: true,
      text: scriptedAnswer,
      model: target.model,
      tokens: 120,
      costUsd: null,
    });
    expect(mock.requests).toMatchObject([{ body: { stream: true, ...body } }]);
    expect(keysIn(mock.requests[0])).toEqual(provider ? [`key-${provider}`] : []);
  });

  test.each([
    ['401', 'not-logged-in'],
    ['429', 'rate-limit'],
    ['quota', 'quota'],
    ['capacity', 'overloaded'],
    ['unknown-model', 'unknown-model'],
    ['context', 'too-long'],
    ['cut', 'cut-stream'],
    ['eof', 'cut-stream'],
    ['max-tokens', 'cut-stream'],
    ['empty', 'unreadable'],
  ])('%s is %s after one request', async (scenario, kind) => {
    const { mock, ask } = await served(provider, { scenario });
    expect(await ask()).toMatchObject({ ok: false, failure: { kind } });
    expect(mock.requests).toHaveLength(1);
  });

  test('a call to a tool does nothing and is no answer', async () => {
    const { box, mock, ask } = await served(provider, {
      calls: [{ name: 'write', args: { path: 'a', content: 'a' } }],
    });
    expect((await ask()).ok).toBe(false);
    expect([mock.requests[0].body.tools, readdirSync(box.dir)]).toEqual([undefined, []]);
  });
});

test.each(['openai', 'anthropic', 'deepseek'])(
  "a baseUrl in %s's protocol gets only the key named beside it",
  async (provider) => {
    const { box, mock, ask } = await served(undefined);
    box.env.OWN = 'key-own\n';
    await ask({}, { provider });
    await ask({}, { provider, apiKeyEnv: 'OWN' });
    expect(mock.requests.map(keysIn)).toEqual([[], ['key-own']]);
  },
);

test('a missing key is named before any request', async () => {
  const { box, mock, target, ask } = await served('openai');
  delete box.env.OPENAI_API_KEY;
  expect((await ask()).failure).toEqual({ kind: 'not-logged-in', detail: 'OPENAI_API_KEY is not set' });
  expect(await inspectBackend(box, target)).toMatchObject({
    loggedIn: false,
    problem: { remedy: 'export OPENAI_API_KEY=...' },
  });
  expect(mock.requests).toEqual([]);
});

test.each([
  [{ provider: 'acme' }, 'add a "baseUrl"'],
  [{}, 'names no provider'],
  [{ baseUrl: 'localhost:11434' }, 'is not an address'],
])('%j is explained', async (more, words) => {
  const reply = await callBackend(sandbox(), { backend: 'api', model: 'big', ...more });
  expect(reply.failure).toEqual({ kind: 'error', detail: expect.stringContaining(words) });
});

test('Retry-After is passed on, and a key that the server repeats is not', async () => {
  const { ask } = await served('openai', {
    scenario: [429, { error: { message: 'Slow down, key-openai' } }, { 'retry-after': '7' }],
  });
  expect((await ask()).failure).toEqual({ kind: 'rate-limit', detail: 'Slow down, [key]', retryAfterSeconds: 7 });
});

test('a server that refuses the schema is asked without one', async () => {
  const refusal = [400, { error: { message: 'response_format is not supported' } }];
  const { mock, ask } = await served(undefined, { scenario: ({ body }) => (body.response_format ? refusal : 'ok') });
  expect([(await ask()).ok, mock.requests.length]).toEqual([true, 2]);
});

test('a redirect is not followed', async () => {
  const other = await startMock();
  const { ask } = await served('anthropic', { scenario: [307, {}, { location: `${other.url}/v1/messages` }] });
  expect([(await ask()).ok, other.requests]).toEqual([false, []]);
});

test('the proxy variables are honoured', async () => {
  const proxy = await startMock();
  const { box, mock, ask } = await served(undefined);
  box.env.HTTP_PROXY = proxy.url;
  expect((await ask()).ok).toBe(false);
  expect(proxy.unrouted).toMatchObject([{ url: new URL(mock.url).host }]);
  box.env.NO_PROXY = '127.0.0.1';
  expect((await ask()).ok).toBe(true);
});

test('an abort ends a request that hangs', async () => {
  const abort = new AbortController();
  const { ask } = await served('deepseek', { scenario: () => abort.abort() ?? 'hang' });
  expect(await ask({ signal: abort.signal })).toMatchObject({ failure: { kind: 'timeout' } });
});

test.each(['openai', 'anthropic', 'deepseek'])('the bundled program reaches %s', async (provider) => {
  const { box, target } = await served(provider, { text: 'From the mock' });
  const config = join(box.root, 'config.json');
  writeFileSync(config, JSON.stringify({ lanes: [{ id: 'own', ...target }] }));
  box.write({ 'steps.json': JSON.stringify({ steps: [{ backend: 'own', prompt: 'Go' }] }) });
  const { code, stdout, stderr } = await box.start(['chain', '-f', 'steps.json', '--config', config]).done;
  expect([code, stdout]).toEqual([0, expect.stringContaining('From the mock')]);
  expect(stderr).not.toMatch(/warning/i);
});
