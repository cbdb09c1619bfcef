import type { Finding } from './finding.ts';
import { mergeVotes } from './merge.ts';
import type { Report, ReportedLane } from './report.ts';
import { judge, type Standing, tally } from './summary.ts';
import { sumKnown } from './usage.ts';
import { type GatePolicy, meetsQuorum, type Quorum } from './verdict.ts';
import type { Claim, Vote } from './vote.ts';

export interface LaneReview {
  lane: ReportedLane;
  claims: Claim[];
}

export interface Framing {
  description: string;
  quorum: Quorum;
  gate: GatePolicy;
  notes: string[];
  /** Words that say where a claim is, not what it is, and so are no sign that two claims are the same. */
  placeNames?: RegExp;
}

export function hasQuorum(lanes: ReportedLane[], quorum: Quorum): boolean {
  const readers = lanes.filter(({ status }) => status === 'ok').map(({ id, model }) => ({ lane: id, model }));
  return meetsQuorum(readers, quorum);
}

function mergeWithout(words: RegExp, votes: Vote[]): Finding[] {
  const without = (text: string): string => text.replace(words, '');
  const originals = new Map(
    votes.map((vote) => [{ ...vote, title: without(vote.title), detail: without(vote.detail) }, vote]),
  );
  return mergeVotes([], [...originals.keys()], '').map((finding) => ({
    ...finding,
    votes: finding.votes.map((vote) => originals.get(vote) as Vote),
  }));
}

export function votesOf(reviews: LaneReview[]): Vote[] {
  return reviews.flatMap(({ lane, claims }) =>
    claims.map((claim, index) => ({ ...claim, lane: lane.id, model: lane.model, index, round: 1 })),
  );
}

/** Merges one answer a lane, for a round that has no change and is not stored. The caller says what to do next. */
export function loneRound(reviews: LaneReview[], framing: Framing): Omit<Report, 'next'> {
  const { quorum, gate, placeNames } = framing;
  const [lanes, votes] = [reviews.map(({ lane }) => lane), votesOf(reviews)];
  const findings = placeNames ? mergeWithout(placeNames, votes) : mergeVotes([], votes, '');
  return loneReport({ findings, lanes, gate, complete: hasQuorum(lanes, quorum), empty: false }, framing);
}

export function loneReport(standing: Standing, { description, quorum, notes }: Framing): Omit<Report, 'next'> {
  const { lanes } = standing;
  const judged = judge(standing);
  const [tokens, costUsd] = [sumKnown(lanes.map((lane) => lane.tokens)), sumKnown(lanes.map((lane) => lane.costUsd))];
  return {
    version: 1,
    round: 1,
    ...judged,
    subject: { description, base: null, head: null, uncommitted: false, partial: true },
    coverage: null,
    quorum: quorum.lanes,
    movement: null,
    trend: [{ round: 1, ...tally(judged.findings, judged.verdict), tokens, costUsd }],
    lanes,
    skipped: [],
    notes,
  };
}
