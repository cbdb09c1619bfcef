import { level, modelsOf, rate } from '../severity.ts';
import type { Vote } from '../vote.ts';

function compareText(a: string, b: string): number {
  return a === b ? 0 : a < b ? -1 : 1;
}

/** The same for an absolute and a relative path. */
function fileName({ file }: Vote): string {
  return file?.slice(file.lastIndexOf('/') + 1) ?? '';
}

/** By place, then by words. It settles every tie, so the order in which lanes answered never shows. */
export function compareVotes(a: Vote, b: Vote): number {
  return (
    compareText(fileName(a), fileName(b)) ||
    (a.line ?? 0) - (b.line ?? 0) ||
    compareText(a.file ?? '', b.file ?? '') ||
    compareText(a.title, b.title) ||
    compareText(a.detail, b.detail) ||
    compareText(a.lane, b.lane) ||
    a.round - b.round ||
    a.index - b.index
  );
}

/** Lower comes first, and an earlier number outweighs all later ones. */
function standingOf(votes: readonly Vote[]): number[] {
  const { severity, consensus } = rate(votes);
  const mean = (of: (vote: Vote) => number): number => votes.reduce((sum, vote) => sum + of(vote), 0) / votes.length;
  return [
    severity === 'P3' ? 2 : consensus ? 0 : 1,
    level(severity),
    -modelsOf(votes).size,
    mean((vote) => level(vote.severity)),
    mean((vote) => vote.index),
  ];
}

/** The order to work through: consensus P0-P2, then single-model P0-P2, then P3. */
export function rankGroups<G extends { votes: readonly Vote[] }>(findings: readonly G[]): G[] {
  return findings
    .map((finding) => ({ finding, shown: finding.votes[0] as Vote, standing: standingOf(finding.votes) }))
    .sort((a, b) => {
      const difference = a.standing.map((value, n) => value - (b.standing[n] as number)).find(Boolean);
      return difference ?? compareVotes(a.shown, b.shown);
    })
    .map(({ finding }) => finding);
}
