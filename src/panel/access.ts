import type { Readiness } from '../backends/backend.ts';
import { loadBackend } from '../backends/index.ts';
import type { BackendName, Target } from '../core/lane.ts';
import { type Model, models, openRouterName, type Tier, type Vendor } from './models.ts';
import { targetKey } from './targets.ts';

/** A way to reach one vendor's models. */
export interface Access {
  vendor: Vendor;
  backend: BackendName;
  provider?: string;
}

function waysTo(vendor: Vendor, own: Omit<Access, 'vendor'>[]): Access[] {
  const agents = (['pi', 'opencode'] as const).map((backend) => ({ backend, provider: vendor }));
  // The api backend has no provider for Google's own API.
  const providers = vendor === 'google' ? ['openrouter'] : [vendor, 'openrouter'];
  const keys = providers.map((provider) => ({ backend: 'api' as const, provider }));
  return [...own, ...agents, ...keys].map((way) => ({ vendor, ...way }));
}

/** For each vendor, the best way first: its own CLI or subscription, another agent, then a bare key, which reads no files. */
export const waysByVendor: Access[][] = [
  waysTo('openai', [{ backend: 'codex' }, { backend: 'pi', provider: 'openai-codex' }]),
  waysTo('anthropic', [{ backend: 'claude' }]),
  waysTo('deepseek', []),
  waysTo('google', [{ backend: 'gemini' }]),
];

export function modelsOf({ vendor }: Access, tier: Tier): Model[] {
  return models.filter((model) => model.vendor === vendor && model.tier === tier);
}

export function targetOf({ backend, provider }: Access, model: Model): Target {
  // Only the vendor's own CLI knows the alias, and there it keeps up with new releases.
  if (!provider) return { backend, model: model.alias ?? model.name };
  return { backend, provider, model: provider === 'openrouter' ? openRouterName(model) : model.name };
}

export function bestTarget(access: Access, tier: Tier): Target {
  return targetOf(access, modelsOf(access, tier)[0] as Model);
}

export type Probe = (target: Target) => Promise<Readiness>;

/** Asks about each target once. */
export function createProbe(): Probe {
  const answers = new Map<string, Promise<Readiness>>();
  return (target) => {
    const key = targetKey(target);
    const answer = answers.get(key) ?? loadBackend(target.backend).then((backend) => backend.inspect(target));
    answers.set(key, answer);
    return answer;
  };
}

export function isReady({ installed, loggedIn }: Readiness): boolean {
  return installed && loggedIn;
}

async function firstReady(ways: Access[], probe: Probe): Promise<Access[]> {
  for (const access of ways) {
    if (isReady(await probe(bestTarget(access, 'reviewer')))) return [access];
  }
  return [];
}

/** One way to each vendor that is installed and logged in here. Spends nothing. */
export async function findAccess(probe: Probe = createProbe()): Promise<Access[]> {
  return (await Promise.all(waysByVendor.map((ways) => firstReady(ways, probe)))).flat();
}

export const noBackend: string =
  'No backend is installed and logged in. Install one and log in (npm install -g @anthropic-ai/claude-code, ' +
  '@openai/codex or @earendil-works/pi-coding-agent), or set ANTHROPIC_API_KEY, OPENAI_API_KEY, DEEPSEEK_API_KEY ' +
  'or OPENROUTER_API_KEY. `cross-review doctor` shows what is missing.';
