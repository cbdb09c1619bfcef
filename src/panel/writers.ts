import { UsageError } from '../core/errors.ts';
import type { Target } from '../core/lane.ts';
import { type Access, bestTarget, findAccess, noBackend } from './access.ts';
import type { Vendor } from './models.ts';

/** The models that write patches, a tier below the reviewers. */
export async function defaultWriters(): Promise<{ frontend: Target; backend: Target; lead: Target }> {
  const found = await findAccess();
  if (found.length === 0) throw new UsageError(noBackend);
  const firstOf = (...vendors: Vendor[]): Target => {
    const preferred = vendors.flatMap((vendor) => found.filter((access) => access.vendor === vendor));
    return bestTarget(preferred[0] ?? (found[0] as Access), 'writer');
  };
  return { frontend: firstOf('google', 'anthropic'), backend: firstOf('openai'), lead: firstOf('anthropic') };
}
