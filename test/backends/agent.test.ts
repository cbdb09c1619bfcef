import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { loadBackend } from '../../src/backends/index.ts';
import { callBackend, inspectBackend, useEnvironment } from '../support/backend.ts';
import { sandbox } from '../support/sandbox.ts';

const clis = ['claude', 'codex', 'pi', 'gemini', 'opencode'];
const targetFor = (backend) => ({ backend, model: 'big', provider: 'deepseek' });

/** A CLI that notes how it was started. */
function spy(box, name) {
  writeFileSync(join(box.bin, name), `#!/bin/sh\nenv >'${box.root}/env'; echo "$@" >'${box.root}/args'`, {
    mode: 0o755,
  });
  return (what) => readFileSync(join(box.root, what), 'utf8');
}

function codexConfig(box, text) {
  mkdirSync(join(box.home, '.codex'));
  writeFileSync(join(box.home, '.codex/config.toml'), text);
}

test.each([
  ['claude', 'ANTHROPIC_AUTH_TOKEN'],
  ['codex', 'CODEX_API_KEY'],
  ['pi', 'DEEPSEEK_API_KEY'],
  ['gemini', 'GEMINI_API_KEY'],
  ['opencode', 'DEEPSEEK_API_KEY'],
])('%s gets %s, the proxy and what the lane names, and nothing else', async (name, own) => {
  const box = sandbox();
  const seen = spy(box, name);
  const names = `ANTHROPIC_AUTH_TOKEN CODEX_API_KEY OPENAI_API_KEY DEEPSEEK_API_KEY GEMINI_API_KEY AWS_SECRET_ACCESS_KEY
    GITHUB_TOKEN GIT_DIR NODE_OPTIONS CLAUDECODE https_proxy NODE_EXTRA_CA_CERTS NAMED`;
  for (const variable of names.split(/\s+/)) box.env[variable] = 'marked';
  await callBackend(box, { ...targetFor(name), env: ['NAMED'] });
  expect(
    seen('env')
      .match(/\w+(?==marked)/g)
      .sort(),
  ).toEqual([own, 'https_proxy', 'NODE_EXTRA_CA_CERTS', 'NAMED'].sort());
});

test.each(clis)('a missing %s says how to install it', async (name) => {
  expect(await inspectBackend(sandbox(), targetFor(name))).toMatchObject({
    installed: false,
    problem: { remedy: expect.stringMatching(/^npm install -g /) },
  });
  expect(await callBackend(sandbox(), targetFor(name))).toMatchObject({ failure: { kind: 'not-installed' } });
});

test.each(clis)('%s that exits 0 and says nothing has failed', async (name) => {
  const box = sandbox();
  spy(box, name);
  expect(await callBackend(box, targetFor(name))).toMatchObject({ ok: false });
});

test('a CLI that crashes at start is not ready', async () => {
  const box = sandbox();
  writeFileSync(join(box.bin, 'pi'), '#!/bin/sh\necho "SyntaxError: bad flag" >&2; exit 1', { mode: 0o755 });
  expect(await inspectBackend(box, targetFor('pi'))).toMatchObject({
    installed: false,
    problem: { text: expect.stringContaining('SyntaxError') },
  });
});

test('pi on too old a Node is told so, and is left off the default panel', async () => {
  const box = sandbox();
  const crash = 'printf "SyntaxError: no such export\\n\\nNode.js v20.20.2\\n" >&2; exit 1';
  writeFileSync(join(box.bin, 'pi'), `#!/bin/sh\n${crash}`, { mode: 0o755 });
  box.env.DEEPSEEK_API_KEY = 'dummy';
  const { backends, lanes } = JSON.parse(box.run(['doctor', '--format', 'json']).stdout);
  expect(backends.find(({ name }) => name === 'pi').problem.remedy).toBe('install Node 22.19 or later');
  expect(lanes.map(({ backend }) => backend)).toEqual(Array(6).fill('api'));
  expect(await callBackend(box, targetFor('pi'))).toMatchObject({ failure: { kind: 'not-installed' } });
});

test.each(['pi', 'opencode'])('%s is never left to choose the provider', async (backend) => {
  const box = sandbox();
  const seen = spy(box, backend);
  expect((await callBackend(box, { backend, model: 'big' })).failure.detail).toContain('names no provider');
  expect(() => seen('args')).toThrow('ENOENT');
  expect(await inspectBackend(box, { backend, model: 'big' })).toMatchObject({ loggedIn: false });
});

test("secrets in Codex's config stay off its command line, and the recipient is the user's gateway", async () => {
  const box = sandbox();
  const seen = spy(box, 'codex');
  const provider =
    'base_url = "http://127.0.0.1:1/v1"\r\nexperimental_bearer_token = "secret-a"\r\nhttp_headers = { X-Key = "secret-b" }';
  codexConfig(box, `\ufeffmodel_provider = "work"\r\n[model_providers.work]\r\n${provider}`);
  await callBackend(box, targetFor('codex'));
  expect(seen('args')).toContain('127.0.0.1:1');
  expect(seen('args')).not.toContain('secret-');
  expect(
    seen('env')
      .match(/secret-./g)
      .sort(),
  ).toEqual(['secret-a', 'secret-b']);
  expect((await loadBackend('codex')).recipient(targetFor('codex'))).toBe('127.0.0.1:1');
});

test('a broken Codex config is named, and not replaced by the default provider', async () => {
  const box = sandbox();
  spy(box, 'codex');
  codexConfig(box, 'model_provider = ');
  expect((await callBackend(box, targetFor('codex'))).failure.detail).toContain('config.toml');
  expect((await inspectBackend(box, targetFor('codex'))).problem.text).toContain('config.toml');
  expect((await loadBackend('codex')).recipient(targetFor('codex'))).toBe('no provider');
});

test('by default the recipient is the vendor', async () => {
  useEnvironment(sandbox().env);
  const names = await Promise.all(
    [...clis, 'api'].map(async (name) => (await loadBackend(name)).recipient(targetFor(name))),
  );
  expect(names).toEqual(['Anthropic', 'OpenAI', 'DeepSeek', 'Google', 'DeepSeek', 'DeepSeek']);
});

test.each([
  [{ approval: 'always' }, 'claude codex pi gemini opencode api command'],
  [{ sandbox: 'workspace', approval: 'auto' }, 'claude codex gemini command'],
  [{ sandbox: 'full', approval: 'none' }, 'claude codex pi gemini opencode command'],
  [{ sandbox: 'full', approval: 'always' }, ''],
  [{ maxTurns: 3 }, 'claude gemini api'],
  [{ resume: '01a2d672-1c4f' }, 'claude codex gemini'],
  [{ resume: '--last' }, ''],
])('%j is honoured by: %s', async (options, expected) => {
  const able = [];
  for (const name of [...clis, 'api', 'command']) if (!(await loadBackend(name)).unsupported(options)) able.push(name);
  expect(able.join(' ')).toBe(expected);
});

test('what Codex said before its last tool is not its answer', async () => {
  const box = sandbox();
  const events = [
    { type: 'item.completed', item: { type: 'agent_message', text: '{"findings":[]}' } },
    { type: 'item.started', item: { type: 'command_execution' } },
    { type: 'turn.completed' },
  ];
  const script = events.map((event) => `echo '${JSON.stringify(event)}'`).join('\n');
  writeFileSync(join(box.bin, 'codex'), `#!/bin/sh\n${script}`, { mode: 0o755 });
  expect(await callBackend(box, targetFor('codex'))).toMatchObject({ failure: { kind: 'unreadable' } });
});

test('on Windows no lane starts', async () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  const loading = loadBackend('command');
  platform.mockRestore();
  await expect(loading).rejects.toThrow('Run cross-review inside WSL');
});
