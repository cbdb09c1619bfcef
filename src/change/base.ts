import { join } from 'node:path';
import { UsageError } from '../core/errors.ts';
import type { Pin } from '../core/review.ts';
import { readIfPresent } from '../system/files.ts';
import type { Branch, Repository } from '../system/repository.ts';
import { commitsBetween, isAncestor, latestShared, mergeBase, parentOf, treeOf } from './revisions.ts';
import type { Scope } from './select.ts';

/** An unfinished review keeps its base, but for pulled work beneath it. Pushing the reviewed work does not move it. */
async function pastPulledWork(
  repository: Repository,
  head: string,
  branch: Branch,
  pinned: string,
  pin: Pin,
): Promise<string> {
  const pulled = await latestShared(repository, head, branch.tips.slice(1));
  if (!pulled || pulled === pinned || !pin.head || !(await isAncestor(repository, pinned, pulled))) return pinned;
  const list = (...range: string[]): Promise<string | null> =>
    repository.git.ask(['rev-list', '--no-merges', ...range, `^${pinned}`, '--']);
  // By patch, since a rebase gives the same work other ids.
  const missingFrom = (tip: string): Promise<string | null> =>
    list('--cherry-pick', '--right-only', `${tip}...${pin.head}`);
  const [reviewed, unpushed, rewritten] = await Promise.all([list(pin.head), missingFrom(pulled), missingFrom(head)]);
  return reviewed && reviewed === unpushed && rewritten === '' ? pulled : pinned;
}

/** Halfway through a merge of the base branch, the work tree already holds that branch's commits. */
async function branchBase(
  repository: Repository,
  { end }: Scope,
  head: string,
  { name, tips }: Branch,
): Promise<string> {
  const base = await mergeBase(repository, head, tips, name);
  const merging = end === 'work tree' && readIfPresent(join(repository.gitDir, 'MERGE_HEAD'))?.split('\n')[0];
  const merged = merging && (await latestShared(repository, merging, tips));
  return merged && (await isAncestor(repository, base, merged)) ? merged : base;
}

/** On the default branch: the work since the last cleared commit that was not pulled. */
async function recentBase(
  repository: Repository,
  head: string,
  branch: Branch,
  tree: string,
  pin?: Pin,
): Promise<string> {
  const { emptyTree } = repository;
  const pinned = pin && (pin.base === emptyTree ? emptyTree : await latestShared(repository, head, [pin.base]));
  if (pin?.cleared && pinned && pin.tree === tree) return pinned;
  if (pin && pinned && !pin.cleared) return pastPulledWork(repository, head, branch, pinned, pin);
  const cleared =
    pin && pinned && (await commitsBetween(repository, pinned, head)).find((commit) => commit.tree === pin.tree);
  // A tree that cleared with uncommitted work clears no commit, so the pin stays.
  const floor = cleared ? cleared.id : pinned;
  const upstream = branch.tips.slice(1);
  const base =
    (await latestShared(repository, head, floor && floor !== emptyTree ? [floor, ...upstream] : upstream)) ?? floor;
  const somethingLeft = base && (base !== head || (await treeOf(repository, head)) !== tree);
  return somethingLeft ? base : parentOf(repository, head);
}

export async function baseOf(repository: Repository, scope: Scope, tree: Promise<string>, pin?: Pin): Promise<string> {
  const { head, start } = scope;
  if (head === null) return repository.emptyTree;
  switch (start.kind) {
    case 'branch':
      return branchBase(repository, scope, head, start.branch);
    case 'commit':
      return mergeBase(repository, head, [start.commit], start.name);
    case 'recent':
      return recentBase(repository, head, start.branch, await tree, pin);
    case 'unknown':
      throw new UsageError(
        'The default branch is unknown. Name a base with --base REF, or run git remote set-head origin --auto.',
      );
    case 'parent':
      return parentOf(repository, head);
    case 'head':
      return head;
  }
}
