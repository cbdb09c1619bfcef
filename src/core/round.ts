import { withChangeCovered, withHunksCovered } from './coverage.ts';
import { checkId } from './cross-check.ts';
import { questionId } from './recheck.ts';
import { type CurrentReview, type Round, roundOnSnapshot } from './review.ts';
import { answeredCalls, readersByPart } from './settle.ts';
import { meetsQuorum } from './verdict.ts';

export interface Reading {
  /** Each lists parts, and the hunks that are covered once a quorum has read all of them. */
  units: { parts: { id: string }[]; covers: string[] }[];
  questions: { id: string }[];
}

/** The unfinished round on this change, taken up again, or else a new one. */
export function nextRound(review: CurrentReview, terms: Pick<Round, 'later' | 'panel' | 'quorum'>): Round {
  const same = roundOnSnapshot(review);
  if (same && same.state !== 'complete')
    return {
      ...same,
      ...terms,
      exactKey: review.snapshot.exactKey,
      later: same.later,
      attempt: same.attempt + 1,
      state: 'running',
    };
  const { round, snapshot, coverage } = review;
  return {
    number: (round?.number ?? 0) + 1,
    key: snapshot.key,
    exactKey: snapshot.exactKey,
    rubric: coverage.rubric,
    ...terms,
    attempt: 1,
    calls: [],
    state: 'running',
  };
}

/** Ends the round. Only what a quorum has read is covered, and only a question that a quorum was asked is closed. */
export function closeRound(review: CurrentReview, { units, questions }: Reading): CurrentReview {
  const round = review.round as Round;
  const readers = readersByPart(round.calls);
  const isRead = ({ id }: { id: string }): boolean => meetsQuorum(readers.get(id) ?? [], round.quorum);
  const read = units.filter(({ parts }) => parts.every(isRead));
  const allRead = read.length === units.length;
  const complete = allRead && questions.every(isRead);
  const sentToChecker = new Set(answeredCalls(round.calls, 'check').flatMap(({ parts }) => parts));
  return {
    ...review,
    coverage: allRead
      ? withChangeCovered(review.coverage, review.snapshot, round.number)
      : withHunksCovered(
          review.coverage,
          read.flatMap(({ covers }) => covers),
          round.number,
        ),
    round: {
      ...round,
      state: complete ? 'complete' : 'short',
      calls: round.calls.map((call) => (complete ? { ...call, parts: [] } : call)),
    },
    findings: review.findings.map((finding) => ({
      ...finding,
      stale: finding.stale && !isRead({ id: questionId(finding) }),
      checked: finding.checked || sentToChecker.has(checkId(finding)),
    })),
  };
}
