import { likeness } from './likeness.ts';
import type { Profile } from './profile.ts';
import { compareWording } from './wording.ts';

const weakest = 0.05;

/** The evidence about one pair of votes, which are given by their place in the list of profiles. */
export interface Link {
  a: number;
  b: number;
  score: number;
  /** The score before rivals weakened it. */
  likeness: number;
  /** Of the wording alone. */
  cosine: number;
}

/** A vote most likely means the one finding in another lane's answer that fits it best, so its other links weaken. */
function weakenRunnersUp(profiles: readonly Profile[], links: Link[]): void {
  const best = profiles.map(() => new Map<string, number>());
  const bestFor = (n: number, rival: number): number => best[n]?.get((profiles[rival] as Profile).answer) ?? 0;
  const across = links.filter(({ a, b }) => profiles[a]?.answer !== profiles[b]?.answer);
  for (const { a, b, score } of across) {
    if (score > bestFor(a, b)) best[a]?.set((profiles[b] as Profile).answer, score);
    if (score > bestFor(b, a)) best[b]?.set((profiles[a] as Profile).answer, score);
  }
  for (const link of across) {
    link.score -= bestFor(link.a, link.b) + bestFor(link.b, link.a) - 2 * link.score;
  }
}

export function linksBetween(profiles: readonly Profile[]): Link[] {
  const links: Link[] = [];
  compareWording(profiles, (a, b, cosine) => {
    const score = likeness(profiles[a] as Profile, profiles[b] as Profile, cosine);
    if (Math.abs(score) >= weakest) links.push({ a, b, score, likeness: score, cosine });
  });
  weakenRunnersUp(profiles, links);
  return links;
}
