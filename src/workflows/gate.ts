import { commitOf } from '../change/revisions.ts';
import { UsageError } from '../core/errors.ts';
import type { Progress } from '../core/events.ts';
import type { Report } from '../core/report.ts';
import { opensGate } from '../core/verdict.ts';
import { withLock } from '../system/lock.ts';
import { defaultBranch, openRepository, type Repository } from '../system/repository.ts';
import { openSession, type Result, resultOf, type Session } from './session/index.ts';
import { findTarget, loadReview, type Request } from './session/target.ts';

export interface GateRequest
  extends Pick<Request, 'cwd' | 'repository' | 'config' | 'rev' | 'base' | 'name' | 'pr' | 'output'> {
  /** In seconds. */
  timeout?: number;
}

export function passes({ verdict, override }: Report): boolean {
  return opensGate(verdict) || override !== undefined;
}

/** A hook knows only the commit, and the review belongs to the branch that is at it. */
async function branchAt(repository: Repository, rev: string, base?: string): Promise<string> {
  if (rev === 'HEAD' || repository.refs.has(`refs/heads/${rev}`)) return rev;
  const commit = await commitOf(repository, rev);
  const reviewed = [...repository.refs]
    .filter(([name, ref]) => name.startsWith('refs/heads/') && ref.commit === commit)
    .map(([name]) => name.slice('refs/heads/'.length));
  // Held against itself, the default branch's tip would be an empty change.
  const own = base === undefined ? defaultBranch(repository)?.name : undefined;
  return (
    reviewed.find((name) => name === own) ??
    reviewed.find((name) => repository.config.has(`branch.${name}.crossreviewid`)) ??
    rev
  );
}

async function gateRequest(request: GateRequest): Promise<Request> {
  const repository = request.repository ?? (await openRepository(request.cwd));
  if (request.rev?.includes('..')) throw new UsageError('The gate takes one revision. Name the other with --base.');
  const rev = request.name ? (request.rev ?? 'HEAD') : await branchAt(repository, request.rev ?? 'HEAD', request.base);
  return { ...request, repository, rev, committed: true, verb: 'gate' };
}

export async function openGate(gate: GateRequest): Promise<Session> {
  const request = await gateRequest(gate);
  return openSession(await findTarget(request, false), request);
}

/** The verdict on a committed change from what is stored. It calls no model and stores nothing. */
export async function checkGate(gate: GateRequest): Promise<Result> {
  return resultOf(await openGate(gate));
}

/** Reviews whatever is missing first, unless the change has been admitted. */
export async function runGate(gate: GateRequest, progress: Progress): Promise<Result> {
  const stored = await checkGate(gate);
  if (stored.report.override) return stored;
  const { runRound } = await import('./round/index.ts');
  return runRound(await gateRequest(gate), progress);
}

/** Admits exactly this change, on the record. */
export async function overrideGate(gate: GateRequest, note: string | undefined): Promise<Result> {
  if (!note?.trim())
    throw new UsageError('An override needs --note, to say why. It is stored and shown in every report.');
  const [{ sign }, { save }, { keepTrees }] = await Promise.all([
    import('./decide.ts'),
    import('./session/save.ts'),
    import('../ledger/housekeeping.ts'),
  ]);
  const request = await gateRequest(gate);
  const target = await findTarget(request, true);
  return withLock(target.shelf.writeLock, async () => {
    const session = await openSession(target, request);
    const override = { ...(await sign(target.repository, note)), exactKey: session.review.snapshot.exactKey };
    const stored = loadReview(target.shelf);
    // A running round's votes refer to its own snapshot, which therefore stays.
    const kept =
      stored?.snapshot && stored.round?.state === 'running' ? { ...stored, snapshot: stored.snapshot } : session.review;
    const overrides = [...session.review.overrides, override];
    await keepTrees(request.repository as Repository, save(session, { ...kept, overrides }).review);
    return resultOf({ ...session, review: { ...session.review, overrides } });
  });
}
