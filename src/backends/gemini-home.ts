import { existsSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { UsageError } from '../core/errors.ts';
import type { Target } from '../core/lane.ts';
import { readIfPresent, writeAtomically } from '../system/files.ts';
import type { Environment } from '../system/process.ts';
import type { Call } from './backend.ts';
import { agentEnvironment, googleCloudVariables } from './environment.ts';
import { type Destination, without } from './gateway.ts';
import { entriesOf, readSettings } from './their-files.ts';

interface Settings {
  security: { auth?: { selectedType?: string } };
  privacy: object;
  billing: object;
  modelConfigs: { customOverrides?: object[] };
}

const ownVariables = [
  /^(GEMINI_(API_KEY|CLI_CUSTOM_HEADERS|CLI_USE_COMPUTE_ADC|FORCE_)|GOOGLE_(API_KEY|GENAI_|GEMINI_)|CLOUD_SHELL$|CODE_ASSIST_)/,
  googleCloudVariables,
];
const loginFiles = ['oauth_creds.json', 'google_accounts.json', 'gemini-credentials.json', 'installation_id'];

/** The prompt is this command's argument, which is the one way in that leaves an `@name` alone. */
export const commandName = 'request';

function userPath(...parts: string[]): string {
  return join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini', ...parts);
}

function userSettings(): Partial<Settings> {
  const { security, privacy, billing, modelConfigs } = readSettings<Settings>(userPath('settings.json'));
  return { security: { auth: security?.auth }, privacy, billing, modelConfigs };
}

/** With what the user keeps for Gemini in a `.env` file at home. */
export function environment(target: Target): Environment {
  const saved = Object.entries(parseEnv(readIfPresent(userPath('.env')) ?? readIfPresent(userPath('../.env')) ?? ''));
  const own = saved.filter(([name]) => ownVariables.some((pattern) => pattern.test(name)));
  return { ...Object.fromEntries(own), ...agentEnvironment(target, ownVariables, userSettings()) };
}

function loginMethod(env: Environment): string | undefined {
  const chosen = userSettings().security?.auth?.selectedType;
  if (chosen) return chosen;
  if (env.GOOGLE_GENAI_USE_GCA === 'true') return 'oauth-personal';
  if (env.GOOGLE_GENAI_USE_VERTEXAI === 'true') return 'vertex-ai';
  return env.GEMINI_API_KEY ? 'gemini-api-key' : undefined;
}

/** A key or a login may be in the keychain, where only a real call would find it. So a chosen method counts. */
export function hasLogin(target: Target, withheld: string[]): boolean {
  const method = loginMethod(without(environment(target), withheld));
  return method !== undefined && !(method === 'gemini-api-key' && withheld.includes('GEMINI_API_KEY'));
}

/** Each way of logging in has its own variable for the address. */
export function destination(target: Target): Destination {
  const env = environment(target);
  const method = loginMethod(env) ?? 'gemini-api-key';
  if (method === 'vertex-ai') return { provider: 'google-vertex', address: env.GOOGLE_VERTEX_BASE_URL };
  const byKey = method === 'gemini-api-key' || method === 'gateway';
  return { provider: 'google', address: (byKey ? env.GOOGLE_GEMINI_BASE_URL : env.CODE_ASSIST_ENDPOINT) || undefined };
}

/** `--resume` looks only among the sessions of the folder that it starts in. */
export function sessionFile(id: string): string {
  const files = entriesOf(userPath('tmp')).flatMap((project) => entriesOf(join(project, 'chats')));
  const found = files.findLast((path) => path.includes(`-${id.slice(0, 8)}.json`));
  if (!found) throw new UsageError(`Gemini has no session ${id}. See gemini --list-sessions.`);
  return found;
}

function settingsFor({ target, maxTurns }: Call): object {
  const user = userSettings();
  const thinkingConfig = { thinkingLevel: /^(minimal|low)$/i.test(target.effort ?? '') ? 'LOW' : 'HIGH' };
  // Every Gemini 3 model's settings extend this one, whichever alias names the model.
  const effort = { match: { model: 'chat-base-3' }, modelConfig: { generateContentConfig: { thinkingConfig } } };
  return {
    ...user,
    // Lets it start in a folder that it does not trust.
    security: { ...user.security, folderTrust: { enabled: false } },
    modelConfigs: {
      ...user.modelConfigs,
      customOverrides: [...(user.modelConfigs?.customOverrides ?? []), ...(target.effort ? [effort] : [])],
    },
    general: { maxAttempts: 2, enableAutoUpdate: false },
    // A long list of like findings passes for a loop.
    model: { maxSessionTurns: maxTurns, disableLoopDetection: true },
    context: { fileFiltering: { respectGeminiIgnore: false } },
    advanced: { ignoreLocalEnv: true },
    hooksConfig: { enabled: false },
    skills: { enabled: false },
    experimental: { enableAgents: false },
  };
}

/** Gemini always saves the session in its home. So each call gets a home of its own, with the user's login linked in. */
export function makeHome(home: string, call: Call): void {
  const dir = join(home, '.gemini');
  writeAtomically(join(dir, 'settings.json'), JSON.stringify(settingsFor(call)));
  writeAtomically(join(dir, `commands/${commandName}.toml`), 'prompt = "Carry out this request."\n');
  for (const name of loginFiles) if (existsSync(userPath(name))) symlinkSync(userPath(name), join(dir, name));
}
