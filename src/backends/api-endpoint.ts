import { UsageError } from '../core/errors.ts';
import type { Target } from '../core/lane.ts';
import { routeOf } from './providers.ts';

export interface Endpoint {
  /** `anthropic` and `openai` have protocols of their own. Any other speaks Chat Completions. */
  provider: string;
  model: string;
  url: string;
  /** False for the provider's own address. */
  custom: boolean;
  keyVariable?: string;
}

const addresses = new Map([
  ['openai', 'https://api.openai.com/v1'],
  ['anthropic', 'https://api.anthropic.com/v1'],
  ['deepseek', 'https://api.deepseek.com/v1'],
  ['openrouter', 'https://openrouter.ai/api/v1'],
]);

function checked(address: string): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url?.protocol.startsWith('http'))
    throw new UsageError(`"${address}" is not an address. Write it as http://localhost:11434/v1.`);
  return url.pathname === '/' ? `${url.origin}/v1` : address;
}

export function endpointOf(target: Target): Endpoint {
  const { baseUrl, apiKeyEnv } = target;
  // An address in the config gets only the key that is named beside it.
  if (baseUrl) {
    return {
      provider: target.provider ?? 'compatible',
      model: target.model,
      url: checked(baseUrl),
      custom: true,
      keyVariable: apiKeyEnv,
    };
  }
  const { provider, model } = routeOf(target);
  const address = addresses.get(provider);
  if (!address)
    throw new UsageError(
      `The api backend knows ${[...addresses.keys()].join(', ')}. For ${provider}, add a "baseUrl".`,
    );
  // Where the shell points a provider's SDK at a gateway, the key in that shell is the gateway's.
  const gateway = process.env[`${provider.toUpperCase()}_BASE_URL`];
  const keyVariable = apiKeyEnv ?? `${provider.toUpperCase()}_API_KEY`;
  return { provider, model, url: gateway ? checked(gateway) : address, custom: Boolean(gateway), keyVariable };
}
