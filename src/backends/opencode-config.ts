import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Target } from '../core/lane.ts';
import { readIfPresent } from '../system/files.ts';
import { type Destination, gatewayOf } from './gateway.ts';
import { hasProviderKey, routeOf } from './providers.ts';
import { parseSettings, readSettings } from './their-files.ts';

interface Provider {
  npm?: string;
  api?: string;
  options?: { baseURL?: string; apiKey?: string };
  models?: Record<string, { provider?: { api?: string } }>;
}

interface Config {
  provider?: Record<string, Provider>;
  disabled_providers?: string[];
  mcp?: object;
}

type Table = Record<string, unknown>;

const isTable = (value: unknown): value is Table => value instanceof Object && !Array.isArray(value);

function merged(earlier: unknown, later: unknown): unknown {
  if (!isTable(earlier) || !isTable(later)) return later;
  const changes = Object.entries(later).map(([key, value]) => [key, merged(earlier[key], value)]);
  return { ...earlier, ...Object.fromEntries(changes) };
}

/** A `{file:…}` is relative to the config that names it, and OpenCode will get a copy from elsewhere. */
function readConfig(path: string): Config {
  const text = (readIfPresent(path) ?? '').replace(/(?<=\{file:)(?!~\/|\{)[^}]+/g, (name) =>
    resolve(dirname(path), name),
  );
  return parseSettings<Config>(text, path);
}

/** The user's config files as one, in OpenCode's own order. */
export function userConfig(): Config {
  const { XDG_CONFIG_HOME, OPENCODE_CONFIG, OPENCODE_CONFIG_DIR, OPENCODE_CONFIG_CONTENT = '' } = process.env;
  const global = join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode');
  const filesIn = (dir?: string): string[] => (dir ? [join(dir, 'opencode.json'), join(dir, 'opencode.jsonc')] : []);
  const files = [
    ...[join(global, 'config.json'), ...filesIn(global), ...(OPENCODE_CONFIG ? [OPENCODE_CONFIG] : [])],
    ...[...filesIn(join(homedir(), '.opencode')), ...filesIn(OPENCODE_CONFIG_DIR)],
  ];
  const layers = [...files.map(readConfig), parseSettings(OPENCODE_CONFIG_CONTENT, 'OPENCODE_CONFIG_CONTENT')];
  return layers.reduce(merged, {}) as Config;
}

export function providerSettings(provider: string): Provider {
  return userConfig().provider?.[provider] ?? {};
}

export function storedLogin(provider: string): { type?: string } | undefined {
  const data = process.env.XDG_DATA_HOME || join(homedir(), '.local/share');
  return readSettings<Record<string, { type?: string }>>(join(data, 'opencode/auth.json'))[provider];
}

function filledIn(text: string): string {
  return text.replace(/\{(env|file):([^}]+)\}/g, (_, kind: string, name: string) =>
    kind === 'env' ? (process.env[name] ?? '') : (readIfPresent(name.replace(/^~(?=\/)/, homedir())) ?? '').trim(),
  );
}

/** `fromShell` when the address is that of a variable, which OpenCode follows for two providers. */
export function destinationOf(target: Target): Destination & { fromShell?: true } {
  const { provider, model } = routeOf(target);
  const { options, api, models } = providerSettings(provider);
  const address = filledIn(options?.baseURL ?? '') || models?.[model]?.provider?.api || api;
  if (address) return { provider, address };
  const gateway = ['anthropic', 'openai'].includes(provider) ? gatewayOf(provider) : undefined;
  // A subscription has an address of its own.
  const subscribed = storedLogin(provider)?.type === 'oauth' && !hasProviderKey(provider);
  return gateway && !subscribed ? { provider, address: gateway.address, fromShell: true } : { provider };
}
