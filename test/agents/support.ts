import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { startMock } from '../support/mock-model.ts';
import { projectRoot } from '../support/sandbox.ts';

if (!process.env.CROSS_REVIEW_AGENT_TESTS)
  throw new Error('Run these with `npm run test:agents`, which cuts off the network.');

const installed = (name, program = name) =>
  join(process.env.CROSS_REVIEW_TOOLS || join(projectRoot, '.tools'), 'agents', name, 'node_modules/.bin', program);

/** A lane for each CLI that `useAgents` can set up. */
export const targets = {
  claude: { backend: 'claude', model: 'opus' },
  codex: { backend: 'codex', model: 'gpt-6-sol' },
  pi: { backend: 'pi', model: 'deepseek-v4-pro', provider: 'deepseek' },
  'pi-old': { backend: 'pi', model: 'deepseek/deepseek-v4-pro' },
  gemini: { backend: 'gemini', model: 'pro' },
  opencode: { backend: 'opencode', model: 'deepseek-v4-pro', provider: 'deepseek' },
};

export function writeHome(box, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(box.home, path)), { recursive: true });
    writeFileSync(join(box.home, path), typeof content === 'string' ? content : JSON.stringify(content));
  }
}

// Each points its CLI at the mock the way a user with a gateway would, with a dummy key and no telemetry.
const setups = {
  claude: (url) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'dummy-anthropic',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    },
  }),
  codex: (url) => ({
    env: { CODEX_API_KEY: 'dummy-codex' },
    files: { '.codex/config.toml': `openai_base_url = "${url}/v1"\nanalytics.enabled = false\n` },
  }),
  pi: (url) => ({
    env: { DEEPSEEK_API_KEY: 'dummy-deepseek', PI_OFFLINE: '1', PI_TELEMETRY: '0' },
    files: { '.pi/agent/models.json': { providers: { deepseek: { baseUrl: `${url}/v1` } } } },
  }),
  gemini: (url) => ({
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'dummy-gemini' },
    files: {
      '.gemini/settings.json': {
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
      },
    },
  }),
  opencode: (url) => ({
    env: { DEEPSEEK_API_KEY: 'dummy-deepseek', OPENCODE_DISABLE_MODELS_FETCH: '1' },
    files: { '.config/opencode/opencode.json': { provider: { deepseek: { options: { baseURL: `${url}/v1` } } } } },
  }),
};

/**
 * Puts the named real CLIs on a sandbox's PATH, logged in to a new mock, and returns the mock (see mock-model.ts for
 * `script`). The mock lives in this process, so use `await box.start(args).done`: `box.run` would block it.
 */
export async function useAgents(box, names, script = {}) {
  const mock = await startMock(script);
  // Whatever else a CLI would call ends at the mock too.
  Object.assign(box.env, { HTTPS_PROXY: mock.url, NO_PROXY: '127.0.0.1,localhost' });
  for (const name of names) {
    const { backend } = targets[name];
    const { env, files = {} } = setups[backend](mock.url);
    Object.assign(box.env, env);
    writeHome(box, files);
    const [link, program] = [join(box.bin, backend), installed(name, backend)];
    if (name === 'pi')
      writeFileSync(link, `#!/bin/sh\nexec '${installed('node')}' '${program}' "$@"\n`, { mode: 0o755 });
    else symlinkSync(program, link);
  }
  return mock;
}

const codexShell = (cmd) => ({ name: 'exec', input: `text(await tools.exec_command(${JSON.stringify({ cmd })}))` });

/** Each backend's tool calls, for a mock's `calls`. */
export const toolCalls = {
  claude: {
    read: (file_path) => ({ name: 'Read', args: { file_path } }),
    write: (file_path) => ({ name: 'Write', args: { file_path, content: 'written\n' } }),
    shell: (command) => ({ name: 'Bash', args: { command } }),
  },
  codex: {
    read: (path) => codexShell(`cat '${path}'`),
    write: (path) => ({
      name: 'exec',
      input: `text(await tools.apply_patch(${JSON.stringify(`*** Begin Patch\n*** Add File: ${path}\n+written\n*** End Patch`)}))`,
    }),
    shell: codexShell,
  },
  pi: {
    read: (path) => ({ name: 'read', args: { path } }),
    write: (path) => ({ name: 'write', args: { path, content: 'written\n' } }),
    shell: (command) => ({ name: 'bash', args: { command } }),
  },
  gemini: {
    read: (file_path) => ({ name: 'read_file', args: { file_path } }),
    write: (file_path) => ({ name: 'write_file', args: { file_path, content: 'written\n' } }),
    shell: (command) => ({ name: 'run_shell_command', args: { command } }),
  },
  opencode: {
    read: (filePath) => ({ name: 'read', args: { filePath } }),
    write: (filePath) => ({ name: 'write', args: { filePath, content: 'written\n' } }),
    shell: (command) => ({ name: 'bash', args: { command, description: 'Run' } }),
  },
};

/** Every file below a folder, as { path: text }. */
export function filesIn(dir) {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [path.slice(dir.length + 1), readFileSync(path, 'utf8')]));
}
