import type { Claim } from '../core/vote.ts';
import { maskText } from './scan.ts';

export async function maskClaim(claim: Claim): Promise<Claim> {
  const safe = { ...claim };
  for (const key of ['category', 'title', 'detail', 'quote', 'fix'] as const) safe[key] = await maskText(claim[key]);
  return safe;
}
