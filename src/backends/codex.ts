import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from '../core/lane.ts';
import type { ProgramResult } from '../system/process.ts';
import { type Agent, flag, type Launch, probe } from './agent.ts';
import type { Call, Reply } from './backend.ts';
import { connection, overrideArgs, userAddress, userSkills } from './codex-config.ts';
import { answered, classify, classifyExit, failed } from './failure.ts';
import { without } from './gateway.ts';
import { jsonLines } from './json.ts';

interface Event {
  type: string;
  message?: string;
  item?: { type: string; text?: string; message?: string };
  error?: { message: string };
  usage?: { input_tokens: number; output_tokens: number };
}

const sandboxes = { 'read-only': 'read-only', workspace: 'workspace-write', full: 'danger-full-access' };

const featuresOff = [
  ...['hooks', 'plugins', 'apps', 'memories', 'goals', 'browser_use', 'computer_use', 'image_generation', 'view_image'],
  ...['shell_snapshot', 'skill_mcp_dependency_install', 'unbounded_connection_retries'],
];

const hardening = {
  approval_policy: 'never',
  project_doc_max_bytes: 0,
  web_search: 'disabled',
  check_for_update_on_startup: false,
  // A login shell would load the keys in the user's profile.
  allow_login_shell: false,
  'shell_environment_policy.inherit': 'core',
  sandbox_workspace_write: { exclude_slash_tmp: true, exclude_tmpdir_env_var: true },
  'agents.enabled': false,
  'skills.include_instructions': false,
  'skills.bundled.enabled': false,
  // `--disable` is fatal for a name that this version lacks, and an override is not.
  ...Object.fromEntries(featuresOff.map((name) => [`features.${name}`, false])),
};

async function launch(
  { target, schema, workspace, sandbox = 'read-only', resume }: Call,
  scratch: string,
): Promise<Launch> {
  const { overrides, env } = connection(target);
  const schemaFile = schema && join(scratch, 'schema.json');
  if (schemaFile) writeFileSync(schemaFile, JSON.stringify(schema));
  const args = [
    ...['exec', '--json', '-m', target.model, '-s', sandboxes[sandbox], '--ephemeral'],
    ...['--ignore-user-config', '--ignore-rules', '--skip-git-repo-check'],
    ...overrideArgs({
      ...overrides,
      ...hardening,
      // A `$name` in the code would pull in the skill of that name.
      'skills.config': userSkills().map((path) => ({ path, enabled: false })),
      model_reasoning_effort: target.effort,
      'features.shell_tool': Boolean(workspace),
    }),
    ...flag('--output-schema', schemaFile),
    ...flag('resume', resume),
    '-',
  ];
  return {
    args,
    env,
    stopOn: (line) => line.startsWith('{"type":"error","message":"Reconnecting... waiting for network'),
  };
}

function read(run: ProgramResult, { target }: Call): Reply {
  const events = jsonLines<Event>(run.stdout);
  // `error` events also announce retries, so one counts only when nothing follows it.
  const end = events.findLast(({ type }) => ['turn.completed', 'turn.failed', 'error'].includes(type));
  if (end?.type !== 'turn.completed') {
    const words = end?.error?.message ?? end?.message;
    return failed(words ? classify(words) : classifyExit({ ...run, stdout: '' }));
  }
  // What it said before starting a tool is a remark on the way, though it may well fit the schema.
  const last = events.findLast(({ type, item }) => type === 'item.started' || item?.type === 'agent_message');
  const text = last?.item?.text ?? '';
  const notices = events.map(({ item }) => item?.message ?? '').join('\n');
  const model = /model rerouted: \S+ -> (\S+)/.exec(notices)?.[1] ?? target.model;
  return answered(text, model, {
    tokens: end.usage ? end.usage.input_tokens + end.usage.output_tokens : null,
    costUsd: null,
  });
}

async function missingLogin(target: Target, withheld: string[]): Promise<string | undefined> {
  const { overrides, env, provider } = connection(target);
  if (provider?.env_key) return env[provider.env_key] ? undefined : `export ${provider.env_key}=...`;
  // `login status` knows nothing of keys in the environment or of other providers.
  if (without(env, withheld).CODEX_API_KEY || (provider && !provider.requires_openai_auth)) return undefined;
  const { exitCode } = await probe('codex', [...overrideArgs(overrides), 'login', 'status'], without(env, withheld));
  return exitCode === 0 ? undefined : 'codex login';
}

export const codex: Agent = {
  program: 'codex',
  npmPackage: '@openai/codex',
  destination: userAddress,
  missingLogin,
  unsupported: ({ maxTurns }) => (maxTurns ? 'Codex has no turn limit' : undefined),
  launch,
  read,
};
