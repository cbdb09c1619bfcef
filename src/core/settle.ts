import { appendTo } from './collections.ts';
import { type Ruling, withCrossChecks } from './cross-check.ts';
import type { CastVote, Finding } from './finding.ts';
import { mergeVotes } from './merge.ts';
import { questionId, withRechecks } from './recheck.ts';
import type { Call, Review, Round } from './review.ts';
import type { Reader } from './verdict.ts';
import type { Check } from './vote.ts';

/** What one call brought back. It is saved on its own the moment it arrives. */
export interface SavedAnswer {
  round: number;
  call: Call;
  votes: CastVote[];
  checks: Check[];
}

/** Only answers to questions that the lane was asked count. */
function rulingsOf(answers: SavedAnswer[], prefix: string): Ruling[] {
  return answers.flatMap(({ call, checks, round }) => {
    const asked = new Set(call.parts);
    return checks
      .filter(({ id }) => asked.has(`${prefix}:${id}`))
      .map((check) => ({ ...check, lane: call.id, model: call.model, round }));
  });
}

function rechecked(findings: Finding[], answers: SavedAnswer[], round: Round): Finding[] {
  const rulings = rulingsOf(answers, 'ask');
  const asked = new Set(answers.flatMap(({ call }) => (call.status === 'ok' ? call.parts : [])));
  return findings.map((finding) => {
    if (!asked.has(questionId(finding))) return finding;
    return withRechecks(
      finding,
      rulings.filter(({ id }) => id === finding.id).map(({ id, of, ...opinion }) => opinion),
      round,
    );
  });
}

export function answeredCalls(calls: Call[], task: Call['task'] = 'review'): Call[] {
  return calls.filter((call) => call.status === 'ok' && call.task === task);
}

/** Who has read each part. */
export function readersByPart(calls: Call[]): Map<string, Reader[]> {
  const readers = new Map<string, Reader[]>();
  for (const { id, model, parts } of answeredCalls(calls)) {
    const reader = { lane: id, model };
    for (const part of parts) appendTo(readers, part, reader);
  }
  return readers;
}

/** Takes saved answers into the review. Those that it has already, or that belong to another round, are passed over. */
export function settle<R extends Review>(review: R, saved: SavedAnswer[]): R {
  const known = new Set(review.round?.calls.map(({ token }) => token));
  const answers = saved.filter(({ round, call }) => round === review.round?.number && !known.has(call.token));
  if (!review.round || answers.length === 0) return review;
  const round = { ...review.round, calls: [...review.round.calls, ...answers.map(({ call }) => call)] };
  const alone = new Set(answeredCalls(round.calls).map(({ model }) => model)).size < 2;
  // Votes go first, so that a finding which a lane has just reported again cannot also be fixed.
  const voted = mergeVotes(
    review.findings,
    answers.flatMap(({ votes }) => votes),
    round.exactKey,
  ).map((finding) => ({
    ...finding,
    votes: finding.votes.map((vote) => (vote.round === round.number ? { ...vote, alone } : vote)),
  }));
  return {
    ...review,
    round,
    findings: withCrossChecks(rechecked(voted, answers, round), rulingsOf(answers, 'check'), round),
  };
}
