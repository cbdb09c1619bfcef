import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { messageOf, UsageError } from '../core/errors.ts';
import type { Target } from '../core/lane.ts';
import { readIfPresent } from '../system/files.ts';
import type { Environment } from '../system/process.ts';
import { agentEnvironment, awsVariables } from './environment.ts';
import { entriesOf } from './their-files.ts';

type Table = Record<string, unknown>;

interface Provider {
  base_url?: string;
  env_key?: string;
  requires_openai_auth?: boolean;
  experimental_bearer_token?: string;
  http_headers?: Record<string, string>;
  env_http_headers?: Record<string, string>;
}

interface Config extends Table {
  profile?: string;
  profiles?: Record<string, Config>;
  model_provider?: string;
  model_providers?: Record<string, Provider>;
  openai_base_url?: string;
}

/** How the user's Codex reaches its model, and nothing else of their config: no MCP server, hook or instruction. */
export interface Connection {
  overrides: Table;
  env: Environment;
  /** Set when the user has a provider of their own. */
  provider?: Provider;
}

const carried =
  /^(model_provider|(openai|chatgpt)_base_url|cli_auth_credentials_store|forced_(login_method|chatgpt_workspace_id)|model_(context_window|catalog_json)|analytics)$/;

function codexHome(): string {
  return process.env.CODEX_HOME || join(homedir(), '.codex');
}

function readToml(name: string): Config {
  const path = join(codexHome(), name);
  try {
    return parse(readIfPresent(path) ?? '');
  } catch (error) {
    throw new UsageError(`Cannot read ${path}: ${messageOf(error).split('\n')[0]}.`);
  }
}

function userConfig(): Config {
  const base = readToml('config.toml');
  if (!base.profile) return base;
  const profile = { ...base.profiles?.[base.profile], ...readToml(`${base.profile}.config.toml`) };
  return { ...base, ...profile, model_providers: { ...base.model_providers, ...profile.model_providers } };
}

export function userAddress(): { provider: string; address?: string } {
  const { model_provider: provider = 'openai', model_providers: providers, openai_base_url } = userConfig();
  return { provider, address: provider === 'openai' ? openai_base_url : providers?.[provider]?.base_url };
}

/** Overrides are arguments, which any user of the machine can list. So secrets move to variables. */
function withSecretsIn(
  env: Environment,
  { experimental_bearer_token: token, http_headers, ...provider }: Provider,
): Provider {
  const hide = (name: string, secret: string): string => {
    env[name] = secret;
    return name;
  };
  if (token && !provider.env_key) provider.env_key = hide('CROSS_REVIEW_CODEX_TOKEN', token);
  for (const [index, [header, value]] of Object.entries(http_headers ?? {}).entries()) {
    provider.env_http_headers = {
      [header]: hide(`CROSS_REVIEW_CODEX_HEADER_${index}`, value),
      ...provider.env_http_headers,
    };
  }
  return provider;
}

export function connection(target: Target): Connection {
  const config = userConfig();
  const overrides = Object.fromEntries(Object.entries(config).filter(([key]) => carried.test(key)));
  const { model_provider: id = 'openai' } = config;
  const provider = id === 'openai' ? undefined : (config.model_providers?.[id] ?? {});
  const own = /^(CODEX_(HOME|API_KEY|ACCESS_TOKEN|CA_CERTIFICATE|OSS_\w+)|OPENAI_(ORGANIZATION|PROJECT))$/;
  const env = agentEnvironment(target, id.includes('bedrock') ? [own, awsVariables] : [own], provider);
  if (provider && Object.keys(provider).length > 0) {
    // Built-in providers refuse retry settings.
    const retries = provider.base_url ? { request_max_retries: 1, stream_max_retries: 2 } : {};
    overrides.model_providers = { [id]: { ...withSecretsIn(env, provider), ...retries } };
  }
  return { overrides, env, provider };
}

function skillsBelow(dir: string, depth: number): string[] {
  const file = join(dir, 'SKILL.md');
  const deeper = depth > 0 ? entriesOf(dir).filter((path) => !/\/(\.[^/]*|node_modules)$/.test(path)) : [];
  return [...(existsSync(file) ? [file] : []), ...deeper.flatMap((path) => skillsBelow(path, depth - 1))];
}

/** Codex has no switch for all skills, so each is named. */
export function userSkills(): string[] {
  return [join(codexHome(), 'skills'), join(homedir(), '.agents/skills')].flatMap((root) => skillsBelow(root, 4));
}

function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  if (typeof value !== 'object') return JSON.stringify(value);
  return `{${Object.entries(value as Table).map(([key, item]) => `${JSON.stringify(key)}=${inlineToml(item)}`)}}`;
}

export function overrideArgs(overrides: Table): string[] {
  return Object.entries(overrides).flatMap(([key, value]) =>
    value === undefined ? [] : ['-c', `${key}=${inlineToml(value)}`],
  );
}
