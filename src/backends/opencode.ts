import { join } from 'node:path';
import type { Failure, Target } from '../core/lane.ts';
import { sumKnown } from '../core/usage.ts';
import { userDir } from '../system/files.ts';
import type { Environment, ProgramResult } from '../system/process.ts';
import { type Agent, flag, type Launch } from './agent.ts';
import type { Call, Reply } from './backend.ts';
import { agentEnvironment } from './environment.ts';
import { answered, brokenOff, classify, classifyExit, cutOff, failed, failure } from './failure.ts';
import { apiRoot } from './gateway.ts';
import { jsonLines, jsonObject } from './json.ts';
import { destinationOf, providerSettings, storedLogin, userConfig } from './opencode-config.ts';
import { hasProviderKey, providerVariables, routeOf } from './providers.ts';

interface ApiError {
  name: string;
  data?: { message?: string; statusCode?: number; responseBody?: string; responseHeaders?: Record<string, string> };
}

interface Event {
  type: string;
  error?: ApiError;
  part?: { messageID: string; text?: string; reason?: string; cost?: number; tokens?: { total?: number } };
}

function configFor({ workspace, sandbox }: Call, provider: string): object {
  const reading = { read: 'allow', grep: 'allow', glob: 'allow', external_directory: { [`${workspace}/**`]: 'allow' } };
  const permission =
    sandbox === 'full' ? { '*': 'allow', question: 'deny' } : { '*': 'deny', ...(workspace && reading) };
  const { mcp = {}, disabled_providers } = userConfig();
  return {
    ...{ share: 'disabled', snapshot: false, lsp: false, formatter: false, autoupdate: false },
    provider: { [provider]: providerSettings(provider) },
    disabled_providers,
    enabled_providers: [provider],
    mcp: Object.fromEntries(Object.keys(mcp).map((name) => [name, { enabled: false }])),
    // Should it ever miss this agent, it falls back to one that writes.
    permission: { '*': 'deny' },
    agent: { 'cross-review': { mode: 'primary', permission } },
  };
}

/** It imports the plugins and tools in every config folder, `--pure` or not. So it is shown only empty ones. */
function withoutUserFolders(scratch: string): Environment {
  return {
    // It installs a package there, so this one is kept between calls.
    XDG_CONFIG_HOME: join(userDir('CACHE'), 'opencode-config'),
    // Moves `~/.opencode`. Moving HOME would hide the login and the clouds' credentials too.
    OPENCODE_TEST_HOME: scratch,
    OPENCODE_CONFIG: undefined,
    OPENCODE_CONFIG_DIR: undefined,
  };
}

/** Has it follow the shell's gateway exactly when that was announced. */
function gatewayVariables(target: Target): Environment {
  const { provider, address = '', fromShell } = destinationOf(target);
  const variables = { [`${provider.toUpperCase()}_BASE_URL`]: fromShell && apiRoot(address) };
  // A stored login would win over the gateway's key, and be sent there.
  if (fromShell) return hasProviderKey(provider) ? { ...variables, OPENCODE_AUTH_CONTENT: '{}' } : variables;
  return address ? {} : variables;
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
    ...gatewayVariables(call.target),
    // A shell with full access needs the user's own config folder, for git and the like.
    ...(call.sandbox !== 'full' && withoutUserFolders(scratch)),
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
async function missingLogin(target: Target, withheld: string[]): Promise<string | undefined> {
  const { provider } = routeOf(target);
  const { options, npm } = providerSettings(provider);
  const ready = storedLogin(provider) || options?.apiKey || npm || hasProviderKey(provider, withheld);
  return ready ? undefined : 'opencode auth login';
}

export const opencode: Agent = {
  program: 'opencode',
  npmPackage: 'opencode-ai',
  destination: destinationOf,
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
