import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Failure, Target } from '../core/lane.ts';
import { sumKnown } from '../core/usage.ts';
import type { ProgramResult } from '../system/process.ts';
import { type Agent, flag, type Launch } from './agent.ts';
import type { Call, Reply } from './backend.ts';
import { agentEnvironment } from './environment.ts';
import { answered, brokenOff, classify, classifyExit, cutOff, failed, failure } from './failure.ts';
import { jsonLines, jsonObject } from './json.ts';
import { hasProviderKey, providerVariables, recipientName, routeOf } from './providers.ts';
import { readSettings } from './their-files.ts';

interface Config {
  provider?: Record<string, { npm?: string; options?: { baseURL?: string; apiKey?: string } }>;
  mcp?: object;
}

interface ApiError {
  name: string;
  data?: { message?: string; statusCode?: number; responseBody?: string; responseHeaders?: Record<string, string> };
}

interface Event {
  type: string;
  error?: ApiError;
  part?: { messageID: string; text?: string; reason?: string; cost?: number; tokens?: { total?: number } };
}

function userConfigs(): Config[] {
  const { XDG_CONFIG_HOME, OPENCODE_CONFIG, OPENCODE_CONFIG_DIR } = process.env;
  const dirs = [
    join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode'),
    join(homedir(), '.opencode'),
    OPENCODE_CONFIG_DIR,
  ];
  const files = dirs.flatMap((dir) =>
    dir ? ['config.json', 'opencode.json', 'opencode.jsonc'].map((name) => join(dir, name)) : [],
  );
  return [...[...files, OPENCODE_CONFIG].flatMap((path) => (path ? readSettings<Config>(path) : [])), inlineConfig()];
}

function inlineConfig(): Config {
  return jsonObject<Config>(process.env.OPENCODE_CONFIG_CONTENT ?? '') ?? {};
}

function providerSettings(provider: string): NonNullable<Config['provider']>[string][] {
  return userConfigs().flatMap((config) => config.provider?.[provider] ?? []);
}

function configFor({ workspace, sandbox }: Call, provider: string): object {
  const reading = { read: 'allow', grep: 'allow', glob: 'allow', external_directory: { [`${workspace}/**`]: 'allow' } };
  const permission =
    sandbox === 'full' ? { '*': 'allow', question: 'deny' } : { '*': 'deny', ...(workspace && reading) };
  const servers = userConfigs().flatMap(({ mcp }) => Object.keys(mcp ?? {}));
  return {
    ...{ share: 'disabled', snapshot: false, lsp: false, formatter: false, autoupdate: false },
    provider: inlineConfig().provider,
    enabled_providers: [provider],
    mcp: Object.fromEntries(servers.map((name) => [name, { enabled: false }])),
    // Should it ever miss this agent, it falls back to one that writes.
    permission: { '*': 'deny' },
    agent: { 'cross-review': { mode: 'primary', permission } },
  };
}

/** A failed request, which only its log tells of while it is still retrying. */
function loggedFailure(line: string): Failure | undefined {
  const words = /^timestamp=.* message="stream error" .*? error\.error="?(?:AI_\w+: )?(.*?)"?$/.exec(line)?.[1];
  return words === undefined ? undefined : classify(words);
}

/** It has no setting for retries: it spends a minute on an error, and asks again without end after a cut stream. */
function givingUp(): (line: string) => boolean {
  let inARow = 0;
  return (line) => {
    const reason = jsonObject<Event>(line)?.part?.reason;
    if (reason) inARow = 0;
    // Its own report of a final error is fuller than the log's line, so the first failure is left to it.
    return reason === 'unknown' || (loggedFailure(line) !== undefined && ++inARow > 1);
  };
}

async function launch(call: Call, scratch: string): Promise<Launch> {
  const { provider, model } = routeOf(call.target);
  const args = [
    ...[
      'run',
      '--format',
      'json',
      '-m',
      `${provider}/${model}`,
      '--title',
      call.task,
      '--pure',
      '--agent',
      'cross-review',
    ],
    ...['--print-logs', '--log-level', 'ERROR'],
    ...flag('--variant', call.target.effort),
  ];
  const own = /^OPENCODE_(CONFIG(_DIR)?$|AUTH_CONTENT|MODELS_|DISABLE_)/;
  const env = {
    ...agentEnvironment(call.target, [own, providerVariables(provider)], providerSettings(provider)),
    OPENCODE_CONFIG_CONTENT: JSON.stringify(configFor(call, provider)),
    // Its database would keep the prompt, and two runs at once can find it locked.
    OPENCODE_DB: ':memory:',
    OPENCODE_DISABLE_PROJECT_CONFIG: '1',
    // A summary of the change is not the change.
    OPENCODE_DISABLE_AUTOCOMPACT: '1',
    OPENCODE_DISABLE_CLAUDE_CODE: '1',
    OPENCODE_DISABLE_EXTERNAL_SKILLS: '1',
    OPENCODE_EXPERIMENTAL_OUTPUT_TOKEN_MAX: '128000',
    TMPDIR: scratch,
  };
  return { args, env, stopOn: givingUp() };
}

function failureOf({ name, data }: ApiError, model: string): Failure {
  const { message = name, statusCode: status, responseBody: more, responseHeaders: headers } = data ?? {};
  if (name === 'ContextOverflowError') return failure('too-long', message);
  if (name === 'ProviderAuthError') return failure('not-logged-in', message);
  // All that it says of a model missing from its catalog.
  if (message.startsWith('Unexpected server error'))
    return failure('unknown-model', `OpenCode cannot start ${model}. See opencode models.`);
  return classify(message, { status, more, headers });
}

function read(run: ProgramResult, { target }: Call): Reply {
  const events = jsonLines<Event>(run.stdout);
  const steps = events.flatMap(({ type, part }) => (type === 'step_finish' && part ? [part] : []));
  const usage = {
    tokens: sumKnown(steps.map(({ tokens }) => tokens?.total)) || null,
    costUsd: sumKnown(steps.map(({ cost }) => cost)) || null,
  };
  const { model } = routeOf(target);
  const error = events.find(({ type }) => type === 'error')?.error;
  if (error) return failed(failureOf(error, model), usage);
  const last = steps.at(-1);
  const logged = run.exitCode === 0 ? undefined : run.stderr.split('\n').map(loggedFailure).findLast(Boolean);
  if (logged) return failed(logged, usage);
  if (!last) return failed(classifyExit({ ...run, stdout: '' }));
  if (last.reason !== 'stop') return failed(last.reason === 'length' ? cutOff : brokenOff, usage);
  const texts = events.filter(({ type, part }) => type === 'text' && part?.messageID === last.messageID);
  return answered(texts.map(({ part }) => part?.text).join(''), model, usage);
}

// Read from its files: `opencode auth list` is slow, and is written for people.
async function missingLogin(target: Target): Promise<string | undefined> {
  const { provider } = routeOf(target);
  const logins = readSettings<object>(
    join(process.env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'opencode/auth.json'),
  );
  const configured = providerSettings(provider).some(({ options, npm }) => options?.apiKey || npm);
  return provider in logins || configured || hasProviderKey(provider) ? undefined : 'opencode auth login';
}

export const opencode: Agent = {
  program: 'opencode',
  npmPackage: 'opencode-ai',
  recipient(target) {
    const { provider } = routeOf(target);
    return recipientName(
      provider,
      providerSettings(provider).findLast(({ options }) => options?.baseURL)?.options?.baseURL,
    );
  },
  missingLogin,
  unsupported({ sandbox, maxTurns, resume }) {
    if (sandbox === 'workspace')
      return "OpenCode runs a folder's own plugins, which nothing keeps inside the workspace";
    if (maxTurns) return "OpenCode's turn limit is only advice to the model";
    return resume ? 'OpenCode keeps no session between calls here' : undefined;
  },
  launch,
  read,
};
