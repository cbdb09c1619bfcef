import { pathFromRoot, type Scope, type Selection, selectScope } from '../../change/select.ts';
import { newReview, type Review } from '../../core/review.ts';
import { settle } from '../../core/settle.ts';
import { digest } from '../../core/text.ts';
import { createReviewId, reviewIdOf } from '../../ledger/identity.ts';
import { noteOutput } from '../../ledger/outputs.ts';
import { readAnswers, readReview, type Shelf, shelfOf } from '../../ledger/store.ts';
import { readInput } from '../../system/files.ts';
import { findRepository, openRepository, type Repository } from '../../system/repository.ts';

export interface Request extends Selection {
  /** The command that asks. A round by default. */
  verb?: 'review' | 'gate' | 'status';
  cwd?: string;
  /** Where the caller has opened it already. */
  repository?: Repository;
  /** The pull request that the selection came from. */
  pr?: number;
  config?: string;
  focus?: string;
  /** A report file that this run will write, which is not part of the change. */
  output?: string;
}

/** Which change, and where its review is kept. */
export type Target = { shelf: Shelf } & (
  | { repository: Repository; scope: Scope }
  | { repository: Repository | null; scope?: undefined; patch: { text: string; name: string } }
);

/** With `create`, a branch that has no review gets an id. A patch outside a repository is kept in `scratch`. */
export async function findTarget(request: Request, create: boolean, scratch = ''): Promise<Target> {
  if (request.diff !== undefined) {
    const patch = { text: readInput(request.diff), name: request.diff === '-' ? 'stdin' : request.diff };
    const repository = await findRepository(request.cwd);
    return { repository, patch, shelf: shelfOf(repository?.stateDir ?? scratch, `patch-${digest(patch.text)}`) };
  }
  const repository = request.repository ?? (await openRepository(request.cwd));
  const scope = await selectScope(repository, request);
  const output = request.output && pathFromRoot(repository, request.output);
  if (output) noteOutput(repository, output);
  const branch = scope.partial ? null : scope.branch;
  const branchId =
    branch && (reviewIdOf(repository, branch) ?? (create ? await createReviewId(repository, branch) : 'none'));
  return { repository, scope, shelf: shelfOf(repository.stateDir, branchId ?? `other-${digest(scope.key)}`) };
}

/** A stored review, with any answers that an unfinished round has saved. */
export function loadReview(shelf: Shelf): Review | undefined {
  const review = readReview(shelf);
  return review?.round?.state === 'running' ? settle(review, readAnswers(shelf)) : review;
}

export function blankReview({ shelf, repository, scope }: Target, request: Request): Review {
  const name = scope?.branch ?? request.name ?? null;
  return newReview({ id: shelf.id, name, origin: repository?.gitDir ?? '', partial: scope?.partial ?? true });
}
