import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Failure, Target } from '../core/lane.ts';
import { sumKnown } from '../core/usage.ts';
import type { Environment, ProgramResult } from '../system/process.ts';
import { type Agent, flag, type Launch, probe } from './agent.ts';
import type { Call, Reply } from './backend.ts';
import { agentEnvironment, awsVariables, azureVariables, googleCloudVariables } from './environment.ts';
import { answered, classify, classifyExit, cutOff, failed, failure } from './failure.ts';
import { without } from './gateway.ts';
import { jsonLines, jsonObject } from './json.ts';
import { readSettings } from './their-files.ts';

interface Settings {
  env: Environment;
  apiKeyHelper: string;
}

interface ModelUsage {
  inputTokens: number;
  outputTokens: number;
  cacheReadInputTokens?: number;
  cacheCreationInputTokens?: number;
  costUSD?: number;
}

interface Result {
  type: string;
  subtype: string;
  is_error: boolean;
  result?: string;
  errors?: string[];
  structured_output?: unknown;
  api_error?: string;
  api_error_type?: string;
  api_error_status?: number | null;
  total_cost_usd?: number;
  modelUsage?: Record<string, ModelUsage>;
}

const ownVariables =
  /^(ANTHROPIC_|CLAUDE_CONFIG_DIR$|CLAUDE_CODE_(USE_|SKIP_|DISABLE_|CLIENT_|CERT_|PROXY_|OAUTH_TOKEN$|API_KEY_HELPER|MAX_OUTPUT)|DISABLE_|API_TIMEOUT_MS$)/;

const clouds = [
  {
    switch: 'CLAUDE_CODE_USE_BEDROCK',
    name: 'amazon-bedrock',
    address: 'ANTHROPIC_BEDROCK_BASE_URL',
    variables: awsVariables,
  },
  {
    switch: 'CLAUDE_CODE_USE_VERTEX',
    name: 'google-vertex',
    address: 'ANTHROPIC_VERTEX_BASE_URL',
    variables: googleCloudVariables,
  },
  {
    switch: 'CLAUDE_CODE_USE_FOUNDRY',
    name: 'foundry',
    address: 'ANTHROPIC_FOUNDRY_BASE_URL',
    variables: azureVariables,
  },
];

function userSetup(): { settings: Partial<Settings>; address?: string; cloud?: (typeof clouds)[number] } {
  const settings = readSettings<Settings>(
    join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'settings.json'),
  );
  const env = { ...process.env, ...settings.env };
  const cloud = clouds.find((cloud) => /^(1|true|yes|on)$/i.test(env[cloud.switch] ?? ''));
  return { settings, address: env[cloud?.address ?? 'ANTHROPIC_BASE_URL'] || undefined, cloud };
}

async function loggedIn(env: Environment): Promise<boolean | undefined> {
  return jsonObject<{ loggedIn: boolean }>((await probe('claude', ['auth', 'status'], env)).stdout)?.loggedIn;
}

function environment(target: Target): Environment {
  const { settings, cloud } = userSetup();
  return agentEnvironment(target, cloud ? [ownVariables, cloud.variables] : [ownVariables], settings.apiKeyHelper);
}

/** A key in the shell would replace a subscription and be billed. It is kept for a gateway, on request, or as the only login. */
async function withoutStrayKey(target: Target): Promise<Environment> {
  const env = environment(target);
  const { ANTHROPIC_API_KEY: key, ...rest } = env;
  if (!key || env.ANTHROPIC_BASE_URL || target.env?.includes('ANTHROPIC_API_KEY')) return env;
  return (await loggedIn(rest)) === false ? env : rest;
}

function access({ sandbox, workspace }: Call): string[] {
  // `bypassPermissions` refuses to run as root, so full access names its tools too.
  const all = 'Read,Grep,Glob,Edit,Write,Bash,WebFetch,WebSearch';
  if (sandbox === 'full') return ['--tools', all, '--allowedTools', all, '--permission-mode', 'dontAsk'];
  if (sandbox === 'workspace')
    return ['--restricted', '--tools', 'Read,Grep,Glob,Edit,Write', '--permission-mode', 'acceptEdits'];
  return ['--restricted', '--tools', workspace ? 'Read,Grep,Glob' : '', '--permission-mode', 'dontAsk'];
}

async function launch(call: Call, scratch: string): Promise<Launch> {
  // Only what says how to reach the model is taken from the user's settings: no permissions, hooks or fallback model.
  const kept = Object.entries(userSetup().settings).filter(([key]) =>
    /^(env|apiKeyHelper|modelOverrides|(aws|gcp|forceLogin)[A-Z]\w+)$/.test(key),
  );
  const settings = join(scratch, 'settings.json');
  writeFileSync(settings, JSON.stringify(Object.fromEntries(kept)));
  const args = [
    ...['-p', '--output-format', 'json', '--model', call.target.model, '--no-session-persistence'],
    ...[
      '--safe-mode',
      '--setting-sources',
      '',
      '--settings',
      settings,
      '--strict-mcp-config',
      '--disable-slash-commands',
    ],
    ...access(call),
    ...flag('--effort', call.target.effort),
    // It rejects the 2020-12 dialect by name.
    ...flag('--json-schema', call.schema && JSON.stringify({ ...call.schema, $schema: undefined })),
    ...flag('--max-turns', call.maxTurns),
    ...flag('--resume', call.resume),
  ];
  const env = {
    ...(await withoutStrayKey(call.target)),
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    CLAUDE_CODE_MAX_RETRIES: '2',
  };
  // A key helper runs in the working directory, where `npx` or `python -m` would pick up the change's own code.
  const runsHelper = kept.some(([key]) => /Helper|Refresh|Export/.test(key));
  if (runsHelper) args.push(...flag('--add-dir', call.workspace));
  return { args, env, inWorkspace: !runsHelper };
}

function failureOf(result: Result): Failure {
  const words = result.result || result.errors?.join(' ') || result.subtype;
  if (result.api_error === 'max_output_tokens') return cutOff;
  if (result.subtype === 'error_max_structured_output_retries') return failure('unreadable', words);
  return classify(words, { status: result.api_error_status, more: `${result.api_error} ${result.api_error_type}` });
}

function read(run: ProgramResult, { schema }: Call): Reply {
  const result = jsonLines<Result>(run.stdout).findLast(({ type }) => type === 'result');
  if (!result) return failed(classifyExit(run));
  const models = Object.entries(result.modelUsage ?? {});
  const tokens = sumKnown(
    models.flatMap(([, m]) => [m.inputTokens, m.outputTokens, m.cacheReadInputTokens, m.cacheCreationInputTokens]),
  );
  const usage = { tokens, costUsd: result.total_cost_usd ?? null };
  // `subtype` says "success" on API errors too.
  if (result.is_error !== false) return failed(failureOf(result), usage);
  // A small model may do chores on the side. The one that wrote the most gave the answer.
  const [model] = models.toSorted(([, a], [, b]) => b.outputTokens - a.outputTokens)[0] ?? [];
  if (!model) return failed(failure('unreadable', `no model was asked: ${result.result}`), usage);
  if (!schema) return answered(result.result ?? '', model, usage);
  if (result.structured_output) return answered(JSON.stringify(result.structured_output), model, usage);
  return failed(failure('unreadable', 'the answer is not in the form that was asked for'), usage);
}

export const claude: Agent = {
  program: 'claude',
  npmPackage: '@anthropic-ai/claude-code',
  destination() {
    const { cloud, address } = userSetup();
    return { provider: cloud?.name ?? 'anthropic', address };
  },
  missingLogin: async (target, withheld) =>
    (await loggedIn(without(environment(target), withheld))) ? undefined : 'claude auth login',
  unsupported: () => undefined,
  launch,
  read,
};
