import { level } from '../severity.ts';
import type { Vote } from '../vote.ts';
import { type Cluster, cluster } from './cluster.ts';
import { type Link, linksBetween } from './links.ts';
import { compareVotes } from './order.ts';
import { type Profile, profileOf } from './profile.ts';
import { wordReader } from './words.ts';

const fullness = 0.02;
const earliness = 0.05;
const gravity = 0.01;

/** The vote to show agrees most with the rest. It helps to explain more, to be severe, and to be early in its answer. */
function meritsOf(profiles: readonly Profile[], clusters: Cluster[], links: Link[]): number[] {
  const clusterOf = new Map(clusters.flatMap(({ members }) => members.map((n) => [n, members])));
  const merits = profiles.map(
    ({ terms, vote }) =>
      fullness * Math.log1p(terms.size) - earliness * Math.log1p(vote.index) - gravity * level(vote.severity),
  );
  for (const { a, b, score } of links) {
    const members = clusterOf.get(a) as number[];
    if (members !== clusterOf.get(b)) continue;
    for (const n of [a, b]) merits[n] = (merits[n] as number) + score / (members.length - 1);
  }
  return merits;
}

/**
 * Sorts new votes into defects, each with the vote to show first. `joined[n]` holds those that repeat `known[n]`,
 * the votes of a finding from an earlier round, and `groups` holds the rest.
 */
export function groupVotes<V extends Vote>(
  votes: readonly V[],
  known: readonly (readonly V[])[] = [],
): { groups: V[][]; joined: V[][] } {
  const groups: V[][] = [];
  const joined = known.map((): V[] => []);
  if (votes.length === 0) return { groups, joined };

  const entries = [
    ...known.flatMap((earlier, finding) => earlier.map((vote) => ({ vote, finding }))),
    ...votes.map((vote) => ({ vote, finding: undefined })),
  ].sort((a, b) => compareVotes(a.vote, b.vote));
  const read = wordReader();
  const profiles = entries.map(({ vote }) => profileOf(vote, read));
  const findingOf = entries.map(({ finding }) => finding);
  const links = linksBetween(profiles);
  const clusters = cluster(profiles, findingOf, links);
  const merits = meritsOf(profiles, clusters, links);

  for (const { members, known: finding } of clusters) {
    const group = members
      .filter((n) => findingOf[n] === undefined)
      .sort((a, b) => (merits[b] as number) - (merits[a] as number) || a - b)
      .map((n) => (profiles[n] as Profile<V>).vote);
    if (finding === undefined) groups.push(group);
    else joined[finding] = group;
  }
  return { groups, joined };
}
