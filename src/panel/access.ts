import { loadBackend } from '../backends/index.ts';
import type { BackendName, Target } from '../core/lane.ts';
import { type Model, models, type Tier, type Vendor } from './models.ts';

/** A way to reach one vendor's models. */
export interface Access {
  vendor: Vendor;
  backend: BackendName;
  provider?: string;
}

function waysTo(vendor: Vendor, own: BackendName | null, others: BackendName[]): Access[] {
  return [
    ...(own ? [{ vendor, backend: own }] : []),
    ...others.map((backend) => ({ vendor, backend, provider: vendor })),
  ];
}

/** For each vendor, the best way first: its own CLI, another agent, then a bare key, which reads no files. */
export const waysByVendor: Access[][] = [
  waysTo('openai', 'codex', ['pi', 'opencode', 'api']),
  waysTo('anthropic', 'claude', ['pi', 'opencode', 'api']),
  waysTo('deepseek', null, ['pi', 'opencode', 'api']),
  waysTo('google', 'gemini', ['pi', 'opencode']),
];

export function modelsOf({ vendor }: Access, tier: Tier): Model[] {
  return models.filter((model) => model.vendor === vendor && model.tier === tier);
}

export function targetOf({ backend, provider }: Access, { name, alias }: Pick<Model, 'name' | 'alias'>): Target {
  // Only the vendor's own CLI knows the alias, and there it keeps up with new releases.
  return provider ? { backend, provider, model: name } : { backend, model: alias ?? name };
}

export function bestTarget(access: Access, tier: Tier): Target {
  return targetOf(access, modelsOf(access, tier)[0] as Model);
}

export type Probe = (target: Target) => Promise<{ installed: boolean; loggedIn: boolean }>;

export const inspect = async (target: Target) => (await loadBackend(target.backend)).inspect(target);

async function firstReady(ways: Access[], probe: Probe): Promise<Access[]> {
  for (const access of ways) {
    const { installed, loggedIn } = await probe(bestTarget(access, 'reviewer'));
    if (installed && loggedIn) return [access];
  }
  return [];
}

/** One way to each vendor that is installed and logged in here. Spends nothing. */
export async function findAccess(probe: Probe = inspect): Promise<Access[]> {
  return (await Promise.all(waysByVendor.map((ways) => firstReady(ways, probe)))).flat();
}

export const howToGetBackend =
  'Install one and log in (npm install -g @anthropic-ai/claude-code, @openai/codex or @earendil-works/pi-coding-agent), ' +
  'or set ANTHROPIC_API_KEY, OPENAI_API_KEY or DEEPSEEK_API_KEY. `cross-review doctor` shows what is missing.';
