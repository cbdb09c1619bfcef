import { leftChange } from '../../core/carry.ts';
import type { Progress } from '../../core/events.ts';
import { isOpenMustFix } from '../../core/finding.ts';
import { needsRecheck } from '../../core/recheck.ts';
import { type CurrentReview, roundOnSnapshot } from '../../core/review.ts';
import { closeRound, nextRound } from '../../core/round.ts';
import { withLock } from '../../system/lock.ts';
import { withScratch } from '../../system/scratch.ts';
import { forgetBackgroundError } from '../background.ts';
import { openSession, type Result, resultOf, type Session } from '../session/index.ts';
import { save } from '../session/save.ts';
import { findTarget, type Request, type Target } from '../session/target.ts';
import { type Lend, prepareWorkspace } from './workspace.ts';

export interface RoundRequest extends Request {
  full?: boolean;
  lanes?: string[];
  /** In seconds. */
  timeout?: number;
}

/** `--full` forgets what is covered, unless it is taking up an unfinished round that had already done so. */
export function withRequest(session: Session, { full }: RoundRequest): Session {
  const { review } = session;
  const round = roundOnSnapshot(review);
  if (!full || (round && round.state !== 'complete' && !round.later)) return session;
  const coverage = { ...review.coverage, hunks: {}, changes: [], baseline: null };
  // A finding that lanes were silent about gets another hearing.
  const findings = review.findings.map((finding) =>
    finding.fixedRound === undefined && finding.edits.length > 0 ? { ...finding, stale: true } : finding,
  );
  return {
    ...session,
    review: { ...review, coverage, findings, round: review.round && { ...review.round, state: 'complete' } },
  };
}

export function needsLanes({ snapshot, coverage, findings, round }: CurrentReview): boolean {
  if (snapshot.files.length === 0) return false;
  const unfinished = round?.key === snapshot.key && round.state !== 'complete';
  const left = leftChange(snapshot);
  // A finding that cannot block is asked about along with other work, and is never the reason for a call.
  const owed = findings.some((finding) => needsRecheck(finding) && isOpenMustFix(finding) && !left(finding));
  return unfinished || owed || !coverage.changes.includes(snapshot.key);
}

/** A change that needs no lane is still a round of its own, unless it is the last round's change. */
function withoutLanes(session: Session): Session {
  const { review } = session;
  if (roundOnSnapshot(review)) return session.dirty ? save(session) : session;
  const { panel, quorum } = review.round ?? { panel: [], quorum: { lanes: 0, panelModels: 0 } };
  const ended = closeRound(
    { ...review, round: nextRound(review, { later: true, panel, quorum }) },
    { units: [], questions: [] },
  );
  const worthKeeping = review.snapshot.files.length + review.findings.length > 0;
  return worthKeeping ? save(session, ended) : { ...session, review: ended };
}

async function playRound(target: Target, request: RoundRequest, progress: Progress): Promise<Result> {
  const opening = await withLock(target.shelf.writeLock, async () => {
    let lend: Lend | undefined;
    const opened = await openSession(target, request, (context) => {
      lend = prepareWorkspace(context);
    });
    const session = withRequest(opened, request);
    if (needsLanes(session.review)) {
      const { beginRound } = await import('./sitting.ts');
      return beginRound(session, lend ?? prepareWorkspace(session), request, progress);
    }
    // A wrong name is an error even when no lane is needed.
    if (request.lanes)
      await (await import('../../panel/choose.ts')).choosePanel(session.config.settings, request.lanes);
    return withoutLanes(session);
  });
  const ended = typeof opening === 'function' ? await opening() : opening;
  forgetBackgroundError(target);
  return resultOf(ended);
}

/** One round: it never loops, and it sends only what is missing. */
export async function runRound(request: RoundRequest, progress: Progress): Promise<Result> {
  const run = async (target: Target): Promise<Result> => {
    let waited = false;
    const onWait = (): void => {
      waited = true;
      progress.emit({ type: 'note', text: 'Another round of this review is running. Waiting for it.' });
    };
    const outcome = await withLock(
      target.shelf.runLock,
      async () => {
        // During a wait the user may have committed, or even switched to a branch with another lock.
        const now = waited && target.scope ? await findTarget({ ...request, repository: undefined }, true) : target;
        return now.shelf.id === target.shelf.id ? playRound(now, request, progress) : now;
      },
      onWait,
    );
    return 'report' in outcome ? outcome : run(outcome);
  };
  if (request.diff === undefined) return run(await findTarget(request, true));
  return withScratch(async (scratch) => run(await findTarget(request, true, scratch)));
}
