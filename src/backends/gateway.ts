import { UsageError } from '../core/errors.ts';
import type { Target } from '../core/lane.ts';
import type { Environment } from '../system/process.ts';
import { providerVariables } from './providers.ts';

/** Where a program sends a lane's requests. With no address, to the provider itself. */
export interface Destination {
  provider: string;
  address?: string;
}

export interface Gateway {
  variable: string;
  address: string;
}

const titles: Record<string, string> = {
  anthropic: 'Anthropic',
  openai: 'OpenAI',
  google: 'Google',
  deepseek: 'DeepSeek',
  openrouter: 'OpenRouter',
  'amazon-bedrock': 'Amazon Bedrock',
  'google-vertex': 'Google Vertex AI',
  foundry: 'Microsoft Foundry',
};

const addressVariable = /^(?:GOOGLE_(?=GEMINI))?([A-Z\d]+)_(?:BASE_URL|API_BASE)$/;
const keyVariable = /^(?:[A-Z\d]+|GOOGLE_GENERATIVE_AI)_(?:API_KEY|AUTH_TOKEN|OAUTH_TOKEN|CUSTOM_HEADERS)$/;

export const apiAddresses: Map<string, string> = new Map([
  ['openai', 'https://api.openai.com/v1'],
  ['anthropic', 'https://api.anthropic.com/v1'],
  ['deepseek', 'https://api.deepseek.com/v1'],
  ['openrouter', 'https://openrouter.ai/api/v1'],
]);

function ownAddress(provider: string): string {
  return provider === 'google' ? 'https://generativelanguage.googleapis.com' : (apiAddresses.get(provider) ?? '');
}

export function hostOf(address: string): string {
  return (URL.canParse(address) && new URL(address).host) || address;
}

/** An address in the form that the SDKs take: Claude Code's leaves out the `/v1`. */
export function apiRoot(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url?.protocol.startsWith('http'))
    throw new UsageError(`"${address}" is not an address. Write it as http://localhost:11434/v1.`);
  return url.pathname === '/' ? `${url.origin}/v1` : address;
}

/** Where the shell points a provider's SDKs. The provider's key in that shell was set for this address. */
export function gatewayOf(provider: string): Gateway | undefined {
  const own = providerVariables(provider);
  const found = Object.entries(process.env).flatMap(([variable, address]) => {
    const name = addressVariable.exec(variable)?.[1];
    return name && address && own.test(`${name}_API_KEY`) ? [{ variable, address }] : [];
  });
  // The last by name is the one that the vendor's own SDK reads.
  return found.sort((a, b) => a.variable.localeCompare(b.variable)).at(-1);
}

/** The shell's keys that were set for another host than `destination`. A lane's `env` vouches for those it names. */
export function foreignKeys(target: Target, { provider, address }: Destination): string[] {
  const gateway = gatewayOf(provider);
  if (!gateway || hostOf(gateway.address) === hostOf(address ?? ownAddress(provider))) return [];
  const own = providerVariables(provider);
  const isKey = (name: string): boolean =>
    target.backend === 'codex' ? name === 'CODEX_API_KEY' : own.test(name) && keyVariable.test(name);
  return Object.keys(process.env).filter((name) => process.env[name] && isKey(name) && !target.env?.includes(name));
}

export function without(env: Environment, names: string[]): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name)));
}

/** Who receives the code: the host of an address that the user has set, or else the provider. */
export function recipientName({ provider, address }: Destination): string {
  return address && URL.canParse(address) ? hostOf(address) : (titles[provider] ?? provider);
}
