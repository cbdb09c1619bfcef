import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { handoffOf } from '../core/handoff.ts';
import { explainJoin } from '../core/matching/index.ts';
import type { Report } from '../core/report.ts';
import { isLocked } from '../system/lock.ts';
import { backgroundError, commitHookLock, isRunning } from './background.ts';
import { commandFor } from './session/command-line.ts';
import { type Result, resultOf } from './session/index.ts';
import { hasReview, openBranch, openLatest, withFinding } from './session/stored.ts';
import { findTarget, type Request } from './session/target.ts';

export interface StatusRequest extends Request {
  /** How many seconds to wait for a running round. */
  waitSeconds?: number;
}

const pollMs = 100;

/** The verdict of an earlier round must not pass for that of the one that was asked for. */
function pending(report: Report, next: string): Report {
  return { ...report, verdict: 'inconclusive', consensusClear: false, next };
}

/** The stored fix list, held against the code as it is now. It calls no model. */
export async function readStatus(request: StatusRequest): Promise<Result> {
  const own = { ...request, committed: request.rev !== undefined };
  let target = await findTarget(own, false);
  const deadline = Date.now() + (request.waitSeconds ?? 0) * 1000;
  const hookLock = target.repository && commitHookLock(target.repository);
  if (hookLock && existsSync(hookLock)) {
    // The hook may be giving the branch its review just now.
    while (isLocked(hookLock) && Date.now() < deadline) await sleep(pollMs);
    target = await findTarget(own, false);
  }
  if (isRunning(target.shelf)) {
    while (isRunning(target.shelf) && Date.now() < deadline) await sleep(pollMs);
    target = await findTarget(own, false);
  }
  const running = isRunning(target.shelf);
  let session = await openBranch(target, own);
  if (!session.review.round && !hasReview(target)) {
    const origin = target.repository?.gitDir;
    const head = target.scope?.head;
    const partial = openLatest(
      target,
      own,
      (review) => review.partial && review.origin === origin && [head, null].includes(review.snapshot.head),
    );
    session = (await partial) ?? session;
  }
  const result = resultOf(session);
  const error = running ? undefined : backgroundError(target);
  const trouble = running
    ? `A round is still running: wait for it with \`${commandFor('status', own, target)} --wait\`.`
    : error && `The last background round failed: ${error}`;
  const report = trouble ? pending(result.report, trouble) : result.report;
  const handoff = handoffOf(report, session.review.snapshot.goal, target.scope?.name ?? 'this change');
  return { ...result, report: { ...report, handoff } };
}

/** A report of one finding, with why each vote is part of it. */
export function showFinding(request: Request, written: string): Promise<Result> {
  return withFinding(request, written, false, async (session, id) => {
    const result = resultOf(session);
    const findings = result.report.findings
      .filter((finding) => finding.id === id)
      .map((finding) => ({
        ...finding,
        votes: finding.votes.map((vote) => ({ ...vote, joinedBecause: explainJoin(vote, finding.votes) })),
      }));
    return { ...result, report: { ...result.report, findings } };
  });
}
