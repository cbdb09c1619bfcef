import { leftChange } from './carry.ts';
import { countCovered, isComplete } from './coverage.ts';
import type { Movement, Report, ReportedFinding, ReportedLane, RoundSummary } from './report.ts';
import { type Call, type CurrentReview, type Round, roundOnSnapshot } from './review.ts';
import { describeBlocking, judge, tally } from './summary.ts';
import { digest } from './text.ts';
import { sumKnown } from './usage.ts';
import { type GatePolicy, opensGate } from './verdict.ts';

export interface Framing {
  gate: GatePolicy;
  notes: string[];
  /** The command that reviews this change. */
  command: string;
}

function usageOf(calls: Call[]): Pick<RoundSummary, 'tokens' | 'costUsd'> {
  return {
    tokens: sumKnown(calls.map(({ tokens }) => tokens)),
    costUsd: sumKnown(calls.map(({ costUsd }) => costUsd)),
  };
}

/** One row a lane. It has failed if any shard of its last attempt did. */
function lanesOf({ calls, panel }: Round): ReportedLane[] {
  return [...new Set([...panel, ...calls.map(({ id }) => id)])].flatMap((lane) => {
    const own = calls.filter(({ id }) => id === lane);
    const reviews = own.filter(({ task }) => task === 'review');
    const latest = reviews.filter(({ attempt }) => attempt === Math.max(...reviews.map((call) => call.attempt)));
    const telling =
      latest.find(({ status }) => status === 'failed') ?? latest.find((call) => call.requestedModel) ?? latest[0];
    if (!telling) return [];
    const { token, task, attempt, parts, ...row } = telling;
    const seconds = Math.round(own.reduce((sum, call) => sum + call.seconds, 0) * 100) / 100;
    return [{ ...row, seconds, ...usageOf(own) }];
  });
}

function failedChecks(round: Round | null): string[] {
  const failed =
    round?.calls.filter(
      (call) => call.task === 'check' && call.status === 'failed' && call.attempt === round.attempt,
    ) ?? [];
  return failed.map(
    ({ id, reason }) => `The cross-check by ${id} failed (${reason}), so its findings stand unchecked.`,
  );
}

function movementOf(findings: ReportedFinding[], round: number): Movement {
  const amount = (test: (finding: ReportedFinding) => boolean): number => findings.filter(test).length;
  return {
    fixed: amount(({ fixedRound }) => fixedRound === round),
    stillOpen: amount(({ status, firstRound }) => status === 'open' && firstRound < round),
    new: amount(({ status, firstRound }) => status === 'open' && firstRound >= round),
    refused: amount(({ status }) => status === 'refused'),
  };
}

function nextStep(
  review: CurrentReview,
  { verdict, findings }: Pick<Report, 'verdict' | 'findings'>,
  command: string,
): string {
  const round = roundOnSnapshot(review);
  const run = `run \`${command}\``;
  if (verdict === 'empty') return 'Name another change with REV or --base, if you meant one.';
  if (verdict === 'clear') {
    if (review.partial) return 'A partial review does not open the gate.';
    if (review.snapshot.uncommitted) return 'Commit the reviewed work before you merge or push.';
    return review.pin ? 'Ready to push.' : 'Ready to merge.';
  }
  if (!round)
    return `${review.round ? `The code or the rubric has changed since round ${review.round.number}` : 'It has not been reviewed'}: ${run}.`;
  if (round.state === 'running') return `Round ${round.number} has not finished: ${run}.`;
  if (verdict === 'inconclusive')
    return `Check the lanes with \`cross-review doctor\`, then ${run} to do only the missing work.`;
  return `Fix or refuse ${describeBlocking(findings)}, then ${run}.`;
}

export function reportOf(review: CurrentReview, { gate, notes, command }: Framing): Report {
  const { snapshot, round, partial } = review;
  const lanes = round ? lanesOf(round) : [];
  const judged = judge({
    findings: review.findings,
    lanes,
    gate,
    complete: isComplete(review),
    empty: snapshot.files.length === 0,
    modelsAnswered: ({ votes }) => (votes.every((vote) => vote.alone) ? 1 : 2),
    hasLeft: leftChange(snapshot),
  });
  const { verdict, consensusClear, findings } = judged;
  const number = round?.number ?? 0;
  const now = roundOnSnapshot(review);
  const trend = now
    ? [
        ...review.history.filter((past) => past.round < number),
        { round: number, ...tally(findings, verdict), ...usageOf(now.calls) },
      ]
    : review.history;
  const { description, base, head, uncommitted } = snapshot;
  const override = opensGate(verdict)
    ? undefined
    : review.overrides.findLast(({ exactKey }) => exactKey === snapshot.exactKey);
  return {
    version: 1,
    round: number,
    verdict,
    consensusClear,
    subject: { description, base: /^[0-9a-f]+$/.test(base) ? base : null, head, uncommitted, partial },
    coverage: countCovered(review),
    quorum: round?.quorum.lanes ?? 0,
    panel:
      now && now.state !== 'running'
        ? { lanes: now.panel, models: now.quorum.panelModels, gate, change: digest(snapshot.tree, now.key, now.rubric) }
        : undefined,
    movement: number > 1 ? movementOf(findings, number) : null,
    trend,
    findings,
    lanes,
    skipped: snapshot.skipped,
    notes: [...notes, ...failedChecks(now)],
    next: override ? 'The gate admits exactly this change.' : nextStep(review, judged, command),
    override: override && { by: override.by, at: override.at, note: override.note },
  };
}

/** The review with its verdict written into its history, ready to store. */
export function withVerdict(review: CurrentReview, { trend, verdict }: Report): CurrentReview {
  const { pin, snapshot } = review;
  const speaksForPin = pin?.base === snapshot.base && verdict !== 'empty';
  return {
    ...review,
    history: trend,
    pin: speaksForPin
      ? { base: pin.base, head: snapshot.head, tree: snapshot.tree, cleared: verdict === 'clear' }
      : pin,
  };
}
