import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Target } from '../core/lane.ts';
import { sumKnown } from '../core/usage.ts';
import type { ProgramResult } from '../system/process.ts';
import { type Agent, flag, type Launch } from './agent.ts';
import type { Call, Reply } from './backend.ts';
import { agentEnvironment } from './environment.ts';
import { answered, brokenOff, classify, classifyExit, cutOff, failed } from './failure.ts';
import { jsonLines } from './json.ts';
import { hasProviderKey, providerVariables, routeOf } from './providers.ts';
import { readSettings } from './their-files.ts';

interface Message {
  role: string;
  content: { type: string; text?: string }[];
  provider: string;
  model: string;
  responseModel?: string;
  stopReason: string;
  errorMessage?: string;
  usage?: { totalTokens: number; cost?: { total: number } };
}

interface Provider {
  baseUrl?: string;
  apiKey?: string;
  models?: { id: string; baseUrl?: string }[];
}

function userSetup(provider: string): { custom?: Provider; login?: object } {
  const dir = process.env.PI_CODING_AGENT_DIR?.replace(/^~(?=\/)/, homedir()) || join(homedir(), '.pi/agent');
  return {
    custom: readSettings<{ providers: Record<string, Provider> }>(join(dir, 'models.json')).providers?.[provider],
    login: readSettings<Record<string, object>>(join(dir, 'auth.json'))[provider],
  };
}

// Both generations take these. The older one has no way to distrust a folder's `.pi`, so neither starts in the checkout.
async function launch({ target, workspace, sandbox }: Call): Promise<Launch> {
  const { provider, model } = routeOf(target);
  const tools = `read,grep,find,ls${sandbox === 'full' ? ',edit,write,bash' : ''}`;
  const args = [
    ...['-p', '--mode', 'json', '--provider', provider, '--model', model, '--no-session'],
    ...['--no-extensions', '--no-skills', '--no-prompt-templates', '--no-context-files'],
    ...(workspace ? ['--tools', tools] : ['--no-tools']),
    ...flag('--thinking', target.effort),
  ];
  const own = /^PI_(CODING_AGENT_DIR|PACKAGE_DIR|OFFLINE|TELEMETRY)$/;
  const env = agentEnvironment(target, [own, providerVariables(provider)], userSetup(provider));
  // Its retries can be capped only in the user's own settings.
  return { args, env, stopOn: (line) => line.startsWith('{"type":"auto_retry_start","attempt":2') };
}

function read(run: ProgramResult): Reply {
  const messages = jsonLines<{ type: string; message?: Message }>(run.stdout).flatMap(({ type, message }) =>
    type === 'message_end' && message?.role === 'assistant' ? [message] : [],
  );
  const last = messages.at(-1);
  if (!last) return failed(classifyExit({ ...run, stdout: '' }));
  const tokens = sumKnown(messages.map(({ usage }) => usage?.totalTokens));
  const usage = { tokens, costUsd: sumKnown(messages.map(({ usage }) => usage?.cost?.total)) || null };
  if (last.stopReason === 'length') return failed(cutOff, usage);
  if (last.stopReason !== 'stop') return failed(last.errorMessage ? classify(last.errorMessage) : brokenOff, usage);
  // The older generation calls a cut stream "stop". DeepSeek always ends a whole one with its token count.
  if (last.provider === 'deepseek' && !last.usage?.totalTokens) return failed(brokenOff, usage);
  const text = last.content.map((block) => (block.type === 'text' ? block.text : '')).join('');
  return answered(text, last.responseModel ?? last.model, usage);
}

// Read from its files, because the older generation has no `pi auth check`.
async function missingLogin(target: Target, withheld: string[]): Promise<string | undefined> {
  const { provider } = routeOf(target);
  const { custom, login } = userSetup(provider);
  return login || custom?.apiKey || hasProviderKey(provider, withheld)
    ? undefined
    : `pi, then /login and choose ${provider}`;
}

export const pi: Agent = {
  program: 'pi',
  npmPackage: '@earendil-works/pi-coding-agent',
  node: '22.19',
  // It takes no notice of a provider's `*_BASE_URL`.
  destination(target) {
    const { provider, model } = routeOf(target);
    const { custom } = userSetup(provider);
    return { provider, address: custom?.models?.find(({ id }) => id === model)?.baseUrl ?? custom?.baseUrl };
  },
  missingLogin,
  unsupported({ sandbox, maxTurns, resume }) {
    if (sandbox === 'workspace') return 'pi cannot keep its writes inside the workspace';
    if (resume) return 'pi resumes a session only in the folder where it began';
    return maxTurns ? 'pi has no turn limit' : undefined;
  },
  launch,
  read,
};
