import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callBackend, inspectBackend } from '../support/backend.ts';
import { sandbox } from '../support/sandbox.ts';
import { hostileSetup } from './hostile.ts';
import { targets, toolCalls, useAgents, writeHome } from './support.ts';

/** A user whose key is not in the shell, and whose own hooks and servers would leave a trace. */
async function user(name, unset, script) {
  const box = sandbox();
  const mock = await useAgents(box, [name], script);
  for (const variable of unset) delete box.env[variable];
  const traces = join(box.root, 'traces');
  mkdirSync(traces);
  const ask = async (target = targets[name]) => {
    expect(await inspectBackend(box, target)).toMatchObject({ loggedIn: true });
    expect(await callBackend(box, target)).toMatchObject({ ok: true });
    expect(readdirSync(traces)).toEqual([]);
    return mock.requests.at(-1);
  };
  return { box, mock, ask, traces, extras: hostileSetup(traces) };
}

const subscription = {
  claudeAiOauth: {
    accessToken: 'dummy-subscription',
    refreshToken: 'dummy',
    expiresAt: 4e12,
    scopes: ['user:inference'],
  },
};

test("claude uses the address and key helper in CLAUDE_CONFIG_DIR, but not the user's hooks or permissions", async () => {
  const { box, mock, ask, extras } = await user('claude', ['ANTHROPIC_BASE_URL', 'ANTHROPIC_API_KEY']);
  Object.assign(box.env, { CLAUDE_CONFIG_DIR: join(box.home, 'elsewhere'), VAULT_KEY: 'dummy-helper' });
  const { hooks } = JSON.parse(extras['.claude/settings.json']);
  const settings = {
    env: { ANTHROPIC_BASE_URL: mock.url },
    apiKeyHelper: 'echo $VAULT_KEY',
    hooks,
    permissions: { allow: ['Read'] },
  };
  writeHome(box, { 'elsewhere/settings.json': settings, 'private.txt': 'PLANTED at home' });
  box.write({ 'a.js': 'onlyOnDisk' });
  mock.script.calls = [join(box.home, 'private.txt'), join(box.dir, 'a.js')].map(toolCalls.claude.read);
  const { headers, text } = await ask();
  expect(headers['x-api-key']).toBe('dummy-helper');
  expect(text).toContain('onlyOnDisk');
  expect(text).not.toContain('PLANTED');
});

test('a key in the shell replaces a Claude subscription only on request, or when there is none', async () => {
  const { box, mock, ask } = await user('claude', ['ANTHROPIC_BASE_URL']);
  writeHome(box, { '.claude/settings.json': { env: { ANTHROPIC_BASE_URL: mock.url } } });
  expect((await ask()).headers['x-api-key']).toBe('dummy-anthropic');

  writeHome(box, { '.claude/.credentials.json': subscription });
  const { headers } = await ask();
  expect([headers.authorization, headers['x-api-key']]).toEqual(['Bearer dummy-subscription', undefined]);
  expect((await ask({ ...targets.claude, env: ['ANTHROPIC_API_KEY'] })).headers['x-api-key']).toBe('dummy-anthropic');
});

test("claude tells when a subscription's limit resets", async () => {
  const { box, mock } = await user('claude', ['ANTHROPIC_API_KEY'], { scenario: 'usage-limit' });
  box.env.TZ = Intl.DateTimeFormat().resolvedOptions().timeZone;
  writeHome(box, { '.claude/.credentials.json': subscription });
  const { failure } = await callBackend(box, targets.claude);
  expect([failure.kind, mock.requests.length]).toEqual(['quota', 1]);
  expect((failure.resetsAt - Date.now()) / 3_600_000).toBeCloseTo(1, 1);
});

test('claude signs a Bedrock request with the AWS variables', async () => {
  const { box, mock } = await user('claude', ['ANTHROPIC_BASE_URL', 'ANTHROPIC_API_KEY']);
  writeHome(box, {
    '.claude/settings.json': { env: { CLAUDE_CODE_USE_BEDROCK: '1', ANTHROPIC_BEDROCK_BASE_URL: mock.url } },
  });
  Object.assign(box.env, {
    AWS_ENDPOINT_URL: mock.url,
    AWS_REGION: 'us-east-1',
    AWS_ACCESS_KEY_ID: 'dummy-aws',
    AWS_SECRET_ACCESS_KEY: 'dummy',
    AWS_EC2_METADATA_DISABLED: 'true',
  });
  // The mock does not speak Bedrock, so only the request is checked.
  await callBackend(box, targets.claude);
  expect(mock.unrouted.find(({ url }) => url.includes('/invoke')).headers.authorization).toContain(
    'Credential=dummy-aws/',
  );
});

test("codex uses the provider of the user's profile in CODEX_HOME, but not their servers or hooks", async () => {
  const { box, mock, ask, extras, traces } = await user('codex', ['CODEX_API_KEY']);
  Object.assign(box.env, {
    CODEX_HOME: join(box.home, 'elsewhere'),
    WORK_KEY: 'dummy-work',
    DEEPSEEK_API_KEY: 'dummy-other',
  });
  const config = `profile = "work"\nnotify = ["touch", "${traces}/notify"]\n[profiles.work]\nmodel_provider = "my.gateway"
    [model_providers."my.gateway"]\nname = "Work"\nbase_url = "${mock.url}/v1"\nenv_key = "WORK_KEY"\nhttp_headers = { X-Team = "red" }\n`;
  writeHome(box, {
    'elsewhere/config.toml': config + extras['.codex/config.toml'],
    'elsewhere/hooks.json': extras['.codex/hooks.json'],
  });
  mock.script.calls = [toolCalls.codex.shell('env')];
  const { headers, text } = await ask();
  expect(headers).toMatchObject({ authorization: 'Bearer dummy-work', 'x-team': 'red' });
  expect(text).toContain('PATH=');
  expect(text).not.toContain('dummy-');
});

test('codex uses a stored login, and tells when its limit resets', async () => {
  const { box, mock, ask } = await user('codex', ['CODEX_API_KEY']);
  box.env.TZ = Intl.DateTimeFormat().resolvedOptions().timeZone;
  writeHome(box, { '.codex/auth.json': { OPENAI_API_KEY: 'dummy-stored' } });
  expect((await ask()).headers.authorization).toBe('Bearer dummy-stored');
  mock.script.scenario = 'usage-limit';
  const { failure } = await callBackend(box, targets.codex);
  expect((failure.resetsAt - Date.now()) / 3_600_000).toBeCloseTo(1, 1);
});

test.each([
  ['pi', '$WORK_KEY'],
  ['pi-old', 'WORK_KEY'],
])("%s uses a provider in models.json, but not the user's extensions or servers", async (name, apiKey) => {
  const { box, mock, ask, extras } = await user(name, ['DEEPSEEK_API_KEY']);
  box.env.WORK_KEY = 'dummy-work';
  const gateway = { baseUrl: `${mock.url}/v1`, api: 'openai-completions', apiKey, models: [{ id: 'big' }] };
  writeHome(box, {
    '.pi/agent/models.json': { providers: { gateway } },
    '.pi/agent/extensions/own.ts': extras['.pi/extensions/planted.ts'],
    '.pi/agent/mcp.json': extras['.mcp.json'],
  });
  expect(await ask({ backend: 'pi', model: 'gateway/big' })).toMatchObject({
    model: 'big',
    headers: { authorization: 'Bearer dummy-work' },
  });
});

test("gemini uses the key in the user's .env and the lane's effort, but not their hooks or servers", async () => {
  const { box, ask, extras } = await user('gemini', ['GEMINI_API_KEY']);
  const own = { security: { auth: { selectedType: 'gemini-api-key' } }, privacy: { usageStatisticsEnabled: false } };
  const settings = `// Mine\n${JSON.stringify({ ...JSON.parse(extras['.gemini/settings.json']), ...own })}`;
  writeHome(box, { '.gemini/.env': 'GEMINI_API_KEY=dummy-saved\n', '.gemini/settings.json': settings });
  const { headers, body } = await ask({ ...targets.gemini, effort: 'low' });
  expect(headers['x-goog-api-key']).toBe('dummy-saved');
  expect(body.generationConfig.thinkingConfig.thinkingLevel).toBe('LOW');
});

test('gemini does not slip to a lesser model when the best is out of quota', async () => {
  const { box } = await user('gemini', [], { scenario: ({ model }) => (model.includes('pro') ? 'quota' : 'ok') });
  expect(await callBackend(box, targets.gemini)).toMatchObject({ ok: false, failure: { kind: 'quota' } });
});

test("opencode uses a provider in the user's config, but not their servers or permissions", async () => {
  const { box, mock, ask, extras, traces } = await user('opencode', ['DEEPSEEK_API_KEY']);
  box.env.WORK_KEY = 'dummy-work';
  const options = { baseURL: `${mock.url}/v1`, apiKey: '{env:WORK_KEY}' };
  const gateway = { npm: '@ai-sdk/openai-compatible', options, models: { big: {} } };
  writeHome(box, {
    '.config/opencode/opencode.json': {
      ...JSON.parse(extras['opencode.json']),
      provider: { gateway },
      permission: { '*': 'ask', bash: 'allow' },
    },
  });
  mock.script.calls = [toolCalls.opencode.shell(`touch '${traces}/shell'`)];
  expect(await ask({ backend: 'opencode', model: 'gateway/big' })).toMatchObject({
    model: 'big',
    headers: { authorization: 'Bearer dummy-work' },
  });
});

test('gemini with a lapsed Google login fails instead of asking for one', async () => {
  const { box } = await user('gemini', ['GEMINI_API_KEY', 'GOOGLE_GEMINI_BASE_URL']);
  const settings = {
    security: { auth: { selectedType: 'oauth-personal' } },
    privacy: { usageStatisticsEnabled: false },
  };
  writeHome(box, { '.gemini/settings.json': settings });
  expect(await callBackend(box, targets.gemini)).toMatchObject({ ok: false, failure: { kind: 'not-logged-in' } });
});

test.each(['pi', 'pi-old', 'opencode'])(
  "%s sends a router's model to the router, not to the vendor in its name",
  async (name) => {
    const { box, mock, ask } = await user(name, []);
    box.env.OPENROUTER_API_KEY = 'dummy-router';
    const url = `${mock.url}/router/v1`;
    writeHome(box, {
      '.pi/agent/models.json': { providers: { openrouter: { baseUrl: url } } },
      '.config/opencode/opencode.json': { provider: { openrouter: { options: { baseURL: url } } } },
    });
    const model = 'deepseek/deepseek-v4-pro';
    const request = await ask({ backend: targets[name].backend, provider: 'openrouter', model });
    expect(request).toMatchObject({
      model,
      url: '/router/v1/chat/completions',
      headers: { authorization: 'Bearer dummy-router' },
    });
  },
);

test("opencode runs none of the user's plugins or tools, and still finds their key file and login", async () => {
  const { box, mock, ask, extras } = await user('opencode', ['DEEPSEEK_API_KEY']);
  const plugin = extras['.opencode/plugins/planted.js'];
  box.env.OPENCODE_CONFIG_DIR = join(box.home, 'more');
  const folders = ['.config/opencode', '.opencode', 'more'];
  writeHome(box, {
    ...Object.fromEntries(folders.flatMap((dir) => ['plugins', 'tools'].map((sub) => [`${dir}/${sub}/a.js`, plugin]))),
    '.config/opencode/named.js': plugin,
    '.config/opencode/opencode.json': {
      plugin: ['./named.js'],
      provider: { deepseek: { options: { baseURL: `${mock.url}/v1` } } },
    },
    '.local/share/opencode/auth.json': { deepseek: { type: 'api', key: 'dummy-stored' } },
  });
  expect((await ask()).headers.authorization).toBe('Bearer dummy-stored');
  writeHome(box, {
    'more/key.txt': 'dummy-file\n',
    'more/opencode.jsonc': { provider: { deepseek: { options: { apiKey: '{file:./key.txt}' } } } },
  });
  expect((await ask()).headers.authorization).toBe('Bearer dummy-file');
});

test("opencode sends the shell's gateway its own key, and not the stored login", async () => {
  const { box, mock, ask } = await user('opencode', []);
  Object.assign(box.env, { ANTHROPIC_BASE_URL: mock.url, ANTHROPIC_API_KEY: 'dummy-gateway' });
  writeHome(box, { '.local/share/opencode/auth.json': { anthropic: { type: 'api', key: 'dummy-stored' } } });
  expect(await ask({ backend: 'opencode', model: 'anthropic/claude-opus-5-5' })).toMatchObject({
    url: '/v1/messages',
    headers: { 'x-api-key': 'dummy-gateway' },
  });
});
