import type { Report } from '../../core/report.ts';
import type { CurrentReview } from '../../core/review.ts';
import { withVerdict } from '../../core/review-report.ts';
import { noteVerdict } from '../../ledger/passed.ts';
import { writeReview } from '../../ledger/store.ts';
import { withLock } from '../../system/lock.ts';
import { resultOf, type Session } from './index.ts';
import { loadReview } from './target.ts';

/** A round whose `--focus` replaced the configured one clears nothing in the gate's eyes. */
function verdictForGate({ review, config }: Session, report: Report): Report {
  const { focus } = config.settings;
  return report.verdict === 'clear' && focus && focus !== review.coverage.focus
    ? { ...report, verdict: 'inconclusive' }
    : report;
}

/** Stores the review with its verdict. The caller holds the write lock, and has since it read the review. */
export function save(session: Session, review: CurrentReview = session.review): Session {
  const report = verdictForGate(session, resultOf({ ...session, review }).report);
  const judged = withVerdict({ ...review, command: session.command }, report);
  const { repository } = session.target;
  // First, so that a kill cannot leave a blocked change on record as passed.
  if (repository && !review.partial) noteVerdict(repository.stateDir, review, report);
  writeReview(session.target.shelf, judged);
  return { ...session, review: judged, dirty: false };
}

/** Changes the review as it is on disk now, which may hold a decision that was made while lanes were at work. */
export function update(
  session: Session,
  change: (review: CurrentReview) => CurrentReview | Promise<CurrentReview>,
): Promise<Session> {
  const { shelf } = session.target;
  return withLock(shelf.writeLock, async () =>
    save(session, await change((loadReview(shelf) ?? session.review) as CurrentReview)),
  );
}
