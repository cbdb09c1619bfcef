import type { Lane, Target } from '../core/lane.ts';
import { canonicalModel } from './models.ts';

/** The lane's own model, then its fallbacks. */
export function targetsOf({ id: _id, fallback = [], ...own }: Lane): Target[] {
  return [own, ...fallback];
}

/** Equal for two targets that reach the same model through the same account. */
export function targetKey({ backend, provider, baseUrl, apiKeyEnv, command, model }: Target): string {
  return JSON.stringify([backend, provider, baseUrl, apiKeyEnv, command, canonicalModel(model)]);
}
