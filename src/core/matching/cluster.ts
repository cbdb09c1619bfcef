import type { Link } from './links.ts';
import type { Profile } from './profile.ts';

const threshold = 0.37;
const alikeFrom = 0.15;
const doubtPerLane = 0.4;
const leastResemblance = 0.6;
// The cosine that two votes for one defect tend to have.
const usualCosine = 0.45;
// Votes that are closer than this are copies, which say little about how else a defect may be worded.
const closestCosine = 0.6;

/** All the links between two clusters, added up. */
interface Bond {
  score: number;
  cosine: number;
  alikePairs: number;
  sameTitles: number;
}

export interface Cluster {
  members: number[];
  /** Which finding of an earlier round this is. */
  known: number | undefined;
  /** The answers that its votes come from. */
  answers: Set<string>;
  /** The cosines of all ordered pairs of members, each with itself included, added up. */
  unity: number;
  bonds: Map<Cluster, Bond>;
}

/** 1 for copies of one text, and more for votes that are worded apart, whose links to any other vote are weaker too. */
function varietyOf({ members, unity }: Cluster): number {
  return members.length ** 2 / unity;
}

/** The mean cosine between its votes. One imagined pair stands in for those that a small cluster lacks. */
function cohesionOf({ members: { length }, unity }: Cluster): number {
  return Math.min(closestCosine, (unity - length + 2 * usualCosine) / (length * (length - 1) + 2));
}

/** Each lane that lists both took them for two defects. */
function doubtOf(a: Cluster, b: Cluster): number {
  let lanes = 0;
  for (const answer of b.answers) if (a.answers.has(answer)) lanes++;
  return 1 + doubtPerLane * lanes;
}

function belongTogether(a: Cluster, b: Cluster): boolean {
  const bond = a.bonds.get(b);
  if (!bond || (a.known !== undefined && b.known !== undefined)) return false;
  const pairs = a.members.length * b.members.length;
  // Resembling one member is not enough, so a chain of neighbours does not fuse.
  if (bond.alikePairs <= pairs / 2) return false;
  const score = bond.score / pairs / doubtOf(a, b);
  if ((a.known ?? b.known) === undefined) return score * varietyOf(a) * varietyOf(b) >= threshold;
  // A known finding may have been refused, and a vote that joins it wrongly is hidden. So variety earns no allowance,
  // and unless a title recurs, the two must be worded nearly as much like each other as each is in itself.
  const expected = Math.sqrt(cohesionOf(a) * cohesionOf(b));
  return score >= threshold && (bond.sameTitles > 0 || bond.cosine / pairs >= leastResemblance * expected);
}

function addBond(a: Cluster, b: Cluster, added: Bond): void {
  if (a === b) return;
  const bond = a.bonds.get(b);
  if (bond) {
    bond.score += added.score;
    bond.cosine += added.cosine;
    bond.alikePairs += added.alikePairs;
    bond.sameTitles += added.sameTitles;
  } else {
    a.bonds.set(b, added);
    b.bonds.set(a, added);
  }
}

/** Joins votes from the strongest link down. `known[n]` is the finding that vote n already belongs to, if any. */
export function cluster(
  profiles: readonly Profile[],
  known: readonly (number | undefined)[],
  links: readonly Link[],
): Cluster[] {
  const findings = new Map<number | undefined, Cluster>();
  const homes = known.map((finding, n) => {
    const home: Cluster = findings.get(finding) ?? {
      members: [],
      known: finding,
      answers: new Set(),
      unity: 0,
      bonds: new Map(),
    };
    if (finding !== undefined) findings.set(finding, home);
    home.members.push(n);
    home.answers.add((profiles[n] as Profile).answer);
    home.unity++;
    return home;
  });
  const homeOf = (n: number): Cluster => homes[n] as Cluster;
  for (const { a, b, score, likeness, cosine } of links) {
    if (homeOf(a) === homeOf(b)) homeOf(a).unity += 2 * cosine;
    const sameTitles = Number(profiles[a]?.heading === profiles[b]?.heading);
    addBond(homeOf(a), homeOf(b), { score, cosine, alikePairs: Number(likeness >= alikeFrom), sameTitles });
  }

  const strong = links.filter(({ score }) => score >= alikeFrom).sort((x, y) => y.score - x.score);
  for (const { a, b } of strong) {
    const swap = homeOf(a).members.length < homeOf(b).members.length;
    const large = homeOf(swap ? b : a);
    const small = homeOf(swap ? a : b);
    if (!belongTogether(large, small)) continue;
    large.unity += small.unity + 2 * (large.bonds.get(small) as Bond).cosine;
    large.known ??= small.known;
    for (const answer of small.answers) large.answers.add(answer);
    for (const n of small.members) {
      large.members.push(n);
      homes[n] = large;
    }
    small.bonds.forEach((bond, other) => {
      other.bonds.delete(small);
      addBond(large, other, bond);
    });
  }
  return [...new Set(homes)];
}
