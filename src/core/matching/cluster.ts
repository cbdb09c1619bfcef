import type { Link } from './links.ts';

const threshold = 0.37;
// Many votes that agree a little say more than two that do, so the average is taken over slightly fewer pairs.
const crowd = 0.75;

export interface Cluster {
  members: number[];
  /** Which finding of an earlier round this is. */
  known: number | undefined;
  /** The sum of the links to each other cluster. */
  totals: Map<Cluster, number>;
}

/** Every pair counts, linked or not, so a chain of neighbours does not fuse. */
function belongTogether(a: Cluster, b: Cluster): boolean {
  if (a === b || (a.known !== undefined && b.known !== undefined)) return false;
  const pairs = a.members.length * b.members.length;
  // A known finding may have been refused, and a vote that joins it wrongly is hidden: it gets no allowance.
  const exponent = (a.known ?? b.known) === undefined ? crowd : 1;
  return (a.totals.get(b) ?? 0) / pairs ** exponent >= threshold;
}

function addTotal(a: Cluster, b: Cluster, score: number): void {
  if (a === b) return;
  const total = (a.totals.get(b) ?? 0) + score;
  a.totals.set(b, total);
  b.totals.set(a, total);
}

/** Joins votes from the strongest link down. `known[n]` is the finding that vote n already belongs to, if any. */
export function cluster(known: readonly (number | undefined)[], links: readonly Link[]): Cluster[] {
  const findings = new Map<number | undefined, Cluster>();
  const clusterOf = known.map((finding, n) => {
    const home = findings.get(finding) ?? { members: [], known: finding, totals: new Map() };
    if (finding !== undefined) findings.set(finding, home);
    home.members.push(n);
    return home;
  });
  const ends = ({ a, b }: Link): [Cluster, Cluster] => [clusterOf[a] as Cluster, clusterOf[b] as Cluster];
  for (const link of links) addTotal(clusterOf[link.a] as Cluster, clusterOf[link.b] as Cluster, link.score);

  const strong = links.filter(({ score }) => score >= threshold / 2).sort((x, y) => y.score - x.score);
  for (const link of strong) {
    const [large, small] = ends(link).sort((x, y) => y.members.length - x.members.length);
    if (!belongTogether(large, small)) continue;
    large.known ??= small.known;
    for (const n of small.members) {
      large.members.push(n);
      clusterOf[n] = large;
    }
    small.totals.forEach((total, other) => {
      other.totals.delete(small);
      addTotal(large, other, total);
    });
  }
  return [...new Set(clusterOf)];
}
