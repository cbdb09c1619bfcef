import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { loadBackend } from '../../src/backends/index.ts';
import { callBackend, inspectBackend } from '../support/backend.ts';
import { sandbox } from '../support/sandbox.ts';

// Only stand-in programs run here, and none of them connects to anything.
const [gateway, other] = ['http://127.0.0.1:1', 'http://127.0.0.1:2'];
const anthropic = { ANTHROPIC_BASE_URL: gateway, ANTHROPIC_API_KEY: 'shell-key' };

/** What one call gives a stand-in for the lane's CLI: its environment, or null if it was not started. */
async function start(target, env, files = {}) {
  const box = sandbox();
  Object.assign(box.env, env);
  const seen = join(box.root, 'seen');
  const script = `case "$*" in --version) exit;; *"login status") exit 1;; "auth status") echo '{"loggedIn":true}'; exit;; esac`;
  writeFileSync(join(box.bin, target.backend), `#!/bin/sh\n${script}\nenv >'${seen}'`, { mode: 0o755 });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(box.home, path)), { recursive: true });
    writeFileSync(join(box.home, path), typeof content === 'string' ? content : JSON.stringify(content));
  }
  const lane = { model: 'big', ...target };
  const { failure } = await callBackend(box, lane);
  const { loggedIn, problem } = await inspectBackend(box, lane);
  const recipient = (await loadBackend(target.backend)).recipient(lane);
  return { box, failure, loggedIn, problem, recipient, given: existsSync(seen) ? readFileSync(seen, 'utf8') : null };
}

test.each([
  ['pi', 'anthropic', 'ANTHROPIC_BASE_URL', 'ANTHROPIC_API_KEY'],
  ['pi', 'openai', 'OPENAI_API_BASE', 'OPENAI_API_KEY'],
  ['pi', 'google', 'GOOGLE_GEMINI_BASE_URL', 'GEMINI_API_KEY'],
  ['pi', 'moonshotai', 'MOONSHOT_BASE_URL', 'MOONSHOT_API_KEY'],
  ['opencode', 'deepseek', 'DEEPSEEK_BASE_URL', 'DEEPSEEK_API_KEY'],
  ['codex', undefined, 'OPENAI_BASE_URL', 'CODEX_API_KEY'],
  ['gemini', undefined, 'GEMINI_BASE_URL', 'GEMINI_API_KEY'],
])('%s (%s) ignores %s, so %s is no login', async (backend, provider, address, key) => {
  const run = await start({ backend, provider }, { [address]: gateway, [key]: 'shell-key' });
  expect(run).toMatchObject({ given: null, loggedIn: false, failure: { kind: 'not-logged-in' } });
  expect(run.problem.text).toContain(`${key} counts as a key for 127.0.0.1:1`);
});

const pi = { backend: 'pi', provider: 'anthropic' };
const piAt = (baseUrl) => ({ '.pi/agent/models.json': { providers: { anthropic: { baseUrl } } } });

test.each([
  [
    "a login of its own does not bring the gateway's key",
    pi,
    { '.pi/agent/auth.json': { anthropic: {} } },
    'Anthropic',
  ],
  [
    "nor does an address in Claude's settings",
    { backend: 'claude' },
    { '.claude/settings.json': { env: { ANTHROPIC_BASE_URL: other } } },
    '127.0.0.1:2',
  ],
])('%s', async (_, target, files, recipient) => {
  const run = await start(target, anthropic, files);
  expect(run).toMatchObject({ loggedIn: true, recipient });
  expect(run.given).not.toContain('shell-key');
});

test.each([
  ['its settings name the same host', pi, anthropic, piAt(`${gateway}/v1`), '127.0.0.1:1'],
  ['the lane names it', { ...pi, env: ['ANTHROPIC_API_KEY'] }, anthropic, {}, 'Anthropic'],
  [
    "the address is the vendor's",
    pi,
    { ...anthropic, ANTHROPIC_BASE_URL: 'https://api.anthropic.com' },
    {},
    'Anthropic',
  ],
  ['the CLI follows the variable', { backend: 'opencode', provider: 'anthropic' }, anthropic, {}, '127.0.0.1:1'],
])('the key is passed on when %s', async (_, target, env, files, recipient) => {
  expect(await start(target, env, files)).toMatchObject({ recipient, given: expect.stringContaining('shell-key') });
});

test.each([
  [
    { backend: 'opencode', provider: 'deepseek' },
    { WORK_URL: gateway },
    { '.config/opencode/opencode.json': { provider: { deepseek: { options: { baseURL: '{env:WORK_URL}/v1' } } } } },
    '127.0.0.1:1',
  ],
  [
    { backend: 'gemini' },
    { GOOGLE_GEMINI_BASE_URL: gateway },
    { '.gemini/settings.json': { security: { auth: { selectedType: 'oauth-personal' } } } },
    'Google',
  ],
  [{ backend: 'gemini' }, { GOOGLE_GENAI_USE_VERTEXAI: 'true', GOOGLE_VERTEX_BASE_URL: gateway }, {}, '127.0.0.1:1'],
  [{ backend: 'claude' }, { CLAUDE_CODE_USE_BEDROCK: '1', ANTHROPIC_BEDROCK_BASE_URL: gateway }, {}, '127.0.0.1:1'],
  [{ backend: 'claude' }, { CLAUDE_CODE_USE_BEDROCK: '1', ...anthropic }, {}, 'Amazon Bedrock'],
])('the recipient of %j with %j is the host that the CLI uses', async (target, env, files, recipient) => {
  expect(await start(target, env, files)).toMatchObject({ recipient });
});

test('broken settings, which may name a gateway, stop the lane', async () => {
  const run = await start(pi, { ANTHROPIC_API_KEY: 'shell-key' }, { '.pi/agent/models.json': '{"providers": {' });
  expect(run).toMatchObject({
    given: null,
    loggedIn: false,
    problem: { text: expect.stringContaining('models.json') },
  });
});

test("an api lane's own key is not sent to the shell's gateway", async () => {
  const run = await start({ ...pi, backend: 'api', apiKeyEnv: 'MINE' }, { ...anthropic, MINE: 'mine' });
  expect(run.failure.detail).toContain('Give the lane a "baseUrl"');
});

test("the default panel reaches a gateway through api, not through pi, with the gateway's key", async () => {
  const { box } = await start(pi, anthropic);
  const { lanes } = JSON.parse(box.run(['doctor', '--format', 'json']).stdout);
  expect(lanes.map(({ backend }) => backend)).toEqual(Array(6).fill('api'));
});
