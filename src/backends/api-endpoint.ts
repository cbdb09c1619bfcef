import { UsageError } from '../core/errors.ts';
import type { Target } from '../core/lane.ts';
import { apiAddresses, apiRoot, gatewayOf, hostOf } from './gateway.ts';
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

export function endpointOf(target: Target): Endpoint {
  const { baseUrl, apiKeyEnv } = target;
  // An address in the config gets only the key that is named beside it.
  if (baseUrl) {
    return {
      provider: target.provider ?? 'compatible',
      model: target.model,
      url: apiRoot(baseUrl),
      custom: true,
      keyVariable: apiKeyEnv,
    };
  }
  const { provider, model } = routeOf(target);
  const address = apiAddresses.get(provider);
  if (!address)
    throw new UsageError(
      `The api backend knows ${[...apiAddresses.keys()].join(', ')}. For ${provider}, add a "baseUrl".`,
    );
  const gateway = gatewayOf(provider);
  const usual = `${provider.toUpperCase()}_API_KEY`;
  const custom = gateway !== undefined && hostOf(gateway.address) !== hostOf(address);
  if (custom && (apiKeyEnv ?? usual) !== usual) {
    throw new UsageError(
      `${apiKeyEnv} may be a key for ${hostOf(address)} or for the host in ${gateway.variable}. Give the lane a "baseUrl".`,
    );
  }
  return { provider, model, url: apiRoot(gateway?.address ?? address), custom, keyVariable: apiKeyEnv ?? usual };
}
