import { rmSync, statSync } from 'node:fs';
import type { CurrentReview, Review } from '../core/review.ts';
import { isLocked } from '../system/lock.ts';
import { defaultBranch, type Repository } from '../system/repository.ts';
import { branchesOf } from './identity.ts';
import { listShelves, readReview, type Shelf } from './store.ts';

const day = 24 * 3600 * 1000;
/** Reviews that belong to no local branch: partial ones, detached ones and those of deleted branches. */
const orphans = { keptForMs: 30 * day, most: 50 };

const refsOf = (id: string): string[] => ['snapshot', 'baseline'].map((name) => `refs/cross-review/${id}/${name}`);

/** Keeps the two trees that the next round is measured from out of the reach of `git gc`. */
export async function keepTrees({ git }: Repository, { id, snapshot, coverage }: CurrentReview): Promise<void> {
  const [snapshotRef, baselineRef] = refsOf(id);
  const update = (input: string): Promise<string | null> => git.ask(['update-ref', '--stdin'], { input });
  const own = `update ${snapshotRef} ${snapshot.tree}\n`;
  // A ledger from another clone may name a baseline that this one lacks. A lost tree only makes a round read more.
  const both = coverage.baseline && (await update(`${own}update ${baselineRef} ${coverage.baseline.tree}\n`));
  if (both === null) await update(own);
}

/** A review that cannot be read is left alone: its own branch reports the damage. */
export function readOther(shelf: Shelf, read: typeof readReview = readReview): Review | undefined | null {
  try {
    return read(shelf);
  } catch {
    return null;
  }
}

async function isMerged(repository: Repository, { id, snapshot, pin, partial }: Review): Promise<boolean> {
  const target = defaultBranch(repository);
  const branches = branchesOf(repository, id);
  if (!target?.tips.length || !snapshot?.commits[0] || pin || partial || branches.includes(target.name)) return false;
  if (snapshot.uncommitted && branches.length > 0) return false;
  const tips = branches.flatMap((branch) => repository.refs.get(`refs/heads/${branch}`)?.commit ?? []);
  const unmerged = await repository.git.ask([
    'rev-list',
    '-1',
    snapshot.commits[0],
    ...tips,
    '--not',
    ...target.tips,
    '--',
  ]);
  return unmerged === '';
}

/** Removes merged reviews and old orphans, with their snapshots. */
export async function tidy(repository: Repository, ownId: string): Promise<void> {
  const removed: string[] = [];
  let orphansSeen = 0;
  for (const shelf of listShelves(repository.stateDir)) {
    const review = shelf.id === ownId || isLocked(shelf.runLock) || isLocked(shelf.writeLock) ? null : readOther(shelf);
    if (review === null) continue;
    const age = Date.now() - (shelf.savedAt || (statSync(shelf.folder, { throwIfNoEntry: false })?.mtimeMs ?? 0));
    const expired =
      branchesOf(repository, shelf.id).length === 0 && (++orphansSeen > orphans.most || age > orphans.keptForMs);
    if (!expired && !(review && (await isMerged(repository, review)))) continue;
    rmSync(shelf.folder, { recursive: true, force: true });
    removed.push(...refsOf(shelf.id));
  }
  if (removed.length > 0)
    await repository.git.ask(['update-ref', '--stdin'], { input: removed.map((ref) => `delete ${ref}\n`).join('') });
}
