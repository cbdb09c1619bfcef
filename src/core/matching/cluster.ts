import type { Link } from './links.ts';

const threshold = 0.37;
const alikeFrom = 0.15;

/** All the links between two clusters, added up. */
interface Bond {
  score: number;
  cosine: number;
  alikePairs: number;
}

export interface Cluster {
  members: number[];
  /** Which finding of an earlier round this is. */
  known: number | undefined;
  /** The cosines of all ordered pairs of members, each with itself included, added up. */
  unity: number;
  bonds: Map<Cluster, Bond>;
}

/** 1 for copies of one text, and more for votes that are worded apart, whose links to any other vote are weaker too. */
function varietyOf({ members, unity }: Cluster): number {
  return members.length ** 2 / unity;
}

function belongTogether(a: Cluster, b: Cluster): boolean {
  const bond = a.bonds.get(b);
  if (!bond || (a.known !== undefined && b.known !== undefined)) return false;
  const pairs = a.members.length * b.members.length;
  // Resembling one member is not enough, so a chain of neighbours does not fuse.
  if (bond.alikePairs <= pairs / 2) return false;
  // A known finding may have been refused, and a vote that joins it wrongly is hidden: it gets no allowance.
  const allowance = (a.known ?? b.known) === undefined ? varietyOf(a) * varietyOf(b) : 1;
  return (bond.score / pairs) * allowance >= threshold;
}

function addBond(a: Cluster, b: Cluster, added: Bond): void {
  if (a === b) return;
  const bond = a.bonds.get(b);
  if (bond) {
    bond.score += added.score;
    bond.cosine += added.cosine;
    bond.alikePairs += added.alikePairs;
  } else {
    a.bonds.set(b, added);
    b.bonds.set(a, added);
  }
}

/** Joins votes from the strongest link down. `known[n]` is the finding that vote n already belongs to, if any. */
export function cluster(known: readonly (number | undefined)[], links: readonly Link[]): Cluster[] {
  const findings = new Map<number | undefined, Cluster>();
  const homes = known.map((finding, n) => {
    const home: Cluster = findings.get(finding) ?? { members: [], known: finding, unity: 1, bonds: new Map() };
    if (finding !== undefined) findings.set(finding, home);
    home.members.push(n);
    return home;
  });
  const homeOf = (n: number): Cluster => homes[n] as Cluster;
  for (const { a, b, score, likeness, cosine } of links) {
    addBond(homeOf(a), homeOf(b), { score, cosine, alikePairs: Number(likeness >= alikeFrom) });
  }

  const strong = links.filter(({ score }) => score >= alikeFrom).sort((x, y) => y.score - x.score);
  for (const { a, b } of strong) {
    const swap = homeOf(a).members.length < homeOf(b).members.length;
    const large = homeOf(swap ? b : a);
    const small = homeOf(swap ? a : b);
    if (!belongTogether(large, small)) continue;
    large.unity += small.unity + 2 * (large.bonds.get(small) as Bond).cosine;
    large.known ??= small.known;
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
