import { allBut } from '../../change/skip.ts';
import { gitSource, memorySource } from '../../change/source.ts';
import { diffTrees, type FileDiff } from '../../change/tree-diff.ts';
import { loadConfig } from '../../config/load.ts';
import { UsageError } from '../../core/errors.ts';
import type { CurrentReview } from '../../core/review.ts';
import { readOther } from '../../ledger/housekeeping.ts';
import { listShelves, readReview, type Shelf } from '../../ledger/store.ts';
import { maskedSource } from '../../prompt/mask.ts';
import { withLock } from '../../system/lock.ts';
import { isRunning } from '../background.ts';
import { openSession, type Session } from './index.ts';
import { findTarget, loadReview, type Request, type Target } from './target.ts';

/** A review exactly as it was stored, whatever has happened to the code since. */
async function asStored(target: Target, shelf: Shelf, review: CurrentReview, request: Request): Promise<Session> {
  const { snapshot } = review;
  const git = snapshot.tree === 'new' ? undefined : target.repository?.git;
  const source = git ? gitSource(git) : memorySource(new Map());
  const paths = new Set(snapshot.files.map(({ path }) => path));
  const diff = async (): Promise<FileDiff> =>
    git ? diffTrees(git, snapshot.base, snapshot.tree, { rules: () => allBut(paths) }) : { files: [], skipped: [] };
  return {
    target: { ...target, shelf },
    config: await loadConfig(target.repository, request.config),
    change: { snapshot, source, diff, commits: async () => [], since: async () => null },
    masked: maskedSource(source),
    review,
    dirty: false,
    command: review.command ?? 'cross-review',
  };
}

/** A branch's review, chosen the way its last round chose it and brought up to the code as it is now. */
export async function openBranch(target: Target, request: Request): Promise<Session> {
  const review = loadReview(target.shelf);
  const { snapshot } = review ?? {};
  // A running round's votes will refer to its own snapshot.
  if (snapshot && isRunning(target.shelf))
    return asStored(target, target.shelf, { ...review, snapshot } as CurrentReview, request);
  const base = request.base ?? snapshot?.givenBase;
  const committed = snapshot?.committedOnly === true || request.rev !== undefined;
  const again = { ...request, base, committed, rev: committed ? (request.rev ?? 'HEAD') : undefined };
  // The base that was named then may be gone now.
  const chosen = base === undefined && !committed ? target : await findTarget(again, false).catch(() => target);
  return openSession({ ...chosen, shelf: target.shelf }, { ...request, verb: 'status' });
}

/** The newest review of any kind that passes `test`, as it was stored. */
export function openLatest(
  target: Target,
  request: Request,
  test: (review: CurrentReview) => boolean,
): Promise<Session> | undefined {
  for (const shelf of listShelves(target.repository?.stateDir ?? '')) {
    const review = readOther(shelf, loadReview) as CurrentReview | null | undefined;
    if (review?.snapshot && test(review)) return asStored(target, shelf, review, request);
  }
  return undefined;
}

/** The review that has this finding: the branch's own or else any other. With `write`, `use` runs under its write lock. */
export async function withFinding<T>(
  request: Request,
  written: string,
  write: boolean,
  use: (session: Session, id: string) => Promise<T>,
): Promise<T> {
  const id = written.trim().toLowerCase();
  const has = ({ findings }: CurrentReview): boolean => findings.some((finding) => finding.id === id);
  const target = await findTarget(request, write);
  const locked = <R>(shelf: Shelf, work: () => Promise<R>): Promise<R> =>
    write ? withLock(shelf.writeLock, work) : work();
  let own: string[] = [];
  const found = await locked(target.shelf, async () => {
    // The finding may belong to a partial review that works where the branch's own does not, as in a shallow clone.
    const session = await openBranch(target, request).catch((error: unknown) => {
      if (hasReview(target) || !(error instanceof UsageError)) throw error;
    });
    if (!session) return undefined;
    own = session.review.findings.map((finding) => finding.id);
    return has(session.review) ? { value: await use(session, id) } : undefined;
  });
  if (found) return found.value;
  const other = await openLatest(target, request, has);
  if (other)
    return locked(other.target.shelf, () =>
      use({ ...other, review: (loadReview(other.target.shelf) ?? other.review) as CurrentReview }, id),
    );
  const known =
    own.length > 0 ? `This branch has ${own.slice(0, 20).join(', ')}.` : 'Run cross-review to get a fix list.';
  throw new UsageError(`No finding has the id "${written}". ${known}`);
}

export function hasReview({ shelf }: Target): boolean {
  return readReview(shelf) !== undefined;
}
