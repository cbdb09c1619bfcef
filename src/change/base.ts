import { UsageError } from '../core/errors.ts';
import type { Pin } from '../core/review.ts';
import type { Branch, Repository } from '../system/repository.ts';
import { commitsBetween, latestShared, mergeBase, parentOf, treeOf } from './revisions.ts';
import type { Scope } from './select.ts';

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
  if (pin && pinned && (!pin.cleared || pin.tree === tree)) return pinned;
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

export async function baseOf(
  repository: Repository,
  { head, start }: Scope,
  tree: Promise<string>,
  pin?: Pin,
): Promise<string> {
  if (head === null) return repository.emptyTree;
  switch (start.kind) {
    case 'branch':
      return mergeBase(repository, head, start.branch.tips, start.branch.name);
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
