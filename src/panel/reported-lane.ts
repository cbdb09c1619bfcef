import type { ReportedLane } from '../core/report.ts';
import { describeFailure } from './failures.ts';
import type { Outcome } from './job.ts';
import { canonicalModel } from './models.ts';

export function reportedLane(outcome: Outcome<unknown>): ReportedLane {
  const { job, model, seconds, tokens, costUsd } = outcome;
  const requested = canonicalModel(job.lane.model);
  const ending = outcome.ok
    ? { status: 'ok' as const, reason: outcome.fallbackReason }
    : { status: 'failed' as const, failure: outcome.failure.kind, reason: describeFailure(outcome.failure) };
  const requestedModel = model === requested ? undefined : requested;
  return { id: job.lane.id, model, requestedModel, ...ending, seconds, tokens, costUsd };
}
