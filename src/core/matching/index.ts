import { level, modelsOf, rate } from '../severity.ts';
import type { Vote } from '../vote.ts';

function wordsOf(vote: Vote): Set<string> {
  const text = `${vote.title} ${vote.detail}`.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  return new Set(text.match(/[a-z]{3,}|[\u3040-\u9fff]/g)?.map((word) => word.slice(0, 5)));
}

function likeness(a: Vote, b: Vote): number {
  const [left, right] = [wordsOf(a), wordsOf(b)];
  const shared = [...left].filter((word) => right.has(word)).length;
  const wording = a.title === b.title ? 1 : shared / (Math.sqrt(left.size * right.size) || 1);
  if (a.file === null || b.file === null) return wording;
  const near = a.file === b.file && Math.abs((a.line ?? 0) - (b.line ?? 0)) <= 5;
  return near ? wording + 0.1 : wording * 0.35;
}

function compareVotes(a: Vote, b: Vote): number {
  return (
    level(a.severity) - level(b.severity) || Number(a.lane > b.lane) - Number(a.lane < b.lane) || a.index - b.index
  );
}

/** Sorts new votes into defects. `joined[i]` holds those that are the same defect as `known[i]`. */
export function groupVotes<V extends Vote>(
  votes: readonly V[],
  known: readonly (readonly V[])[] = [],
): { groups: V[][]; joined: V[][] } {
  const groups: V[][] = [];
  const joined = known.map((): V[] => []);
  for (const vote of votes.toSorted(compareVotes)) {
    const fits = (group: readonly V[]): boolean => group.some((other) => likeness(vote, other) > 0.42);
    const home = joined[known.findIndex(fits)] ?? groups.find(fits);
    if (home) home.push(vote);
    else groups.push([vote]);
  }
  return { groups, joined };
}

/** The order to work through: consensus P0-P2, then single-model P0-P2, then P3. */
export function rankGroups<G extends { votes: readonly Vote[] }>(findings: readonly G[]): G[] {
  const place = ({ votes }: G): number => {
    const { severity, consensus } = rate(votes);
    return (severity === 'P3' ? 2000 : consensus ? 0 : 1000) + level(severity) * 100 - modelsOf(votes).size;
  };
  return findings.toSorted((a, b) => place(a) - place(b));
}

/** A few plain words on why the vote is in the group. */
export function explainJoin(vote: Vote, group: readonly Vote[]): string {
  const others = group.filter((other) => other !== vote).map(wordsOf);
  const shared = [...wordsOf(vote)].filter((word) => others.some((words) => words.has(word)));
  return others.length === 0 ? 'the only vote' : `shares ${shared.slice(0, 3).join(', ')}`;
}
