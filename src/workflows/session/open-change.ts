import { baseOf } from '../../change/base.ts';
import { type Change, gitChange, patchChange } from '../../change/change.ts';
import { isAncestor, latestShared, treeOf } from '../../change/revisions.ts';
import type { Scope } from '../../change/select.ts';
import { snapshotTree } from '../../change/snapshot.ts';
import { type Config, loadConfig } from '../../config/load.ts';
import { newReview, type Review } from '../../core/review.ts';
import { ownOutputs } from '../../ledger/outputs.ts';
import { defaultBranch, type Repository } from '../../system/repository.ts';
import type { Request, Target } from './target.ts';

interface Opened {
  config: Config;
  change: Change;
  review: Review;
}

/** Whose config and rubrics are in force: never a commit of the change. None means the default branch's tip. */
async function trustedCommit(
  repository: Repository,
  { start, end, head, branch }: Scope,
  base: Promise<string>,
): Promise<string | undefined> {
  if (start.kind === 'branch') return start.branch.tips[0];
  // On the default branch the tip is itself under review.
  if (start.kind === 'recent') return base;
  if (start.kind !== 'commit') return undefined;
  // CI and the push gate name a commit up to which all has passed. The local default branch may hold more than that.
  if (head === null || (end === 'commit' && branch === null)) return start.commit;
  const tips = defaultBranch(repository)?.tips ?? [];
  // A base among the branch's own commits is no more to be trusted than the rest of them.
  if (end === 'commit') return (await latestShared(repository, start.commit, tips)) ?? start.commit;
  const shared = await latestShared(repository, head, tips.slice(0, 1));
  return shared && !(await isAncestor(repository, shared, start.commit)) ? start.commit : undefined;
}

async function openTrees(repository: Repository, scope: Scope, request: Request, stored: Review): Promise<Opened> {
  const treeFound =
    scope.end === 'commit'
      ? treeOf(repository, scope.head as string)
      : snapshotTree(repository, scope.end, ownOutputs(repository));
  const baseFound = baseOf(repository, scope, treeFound, stored.pin);
  const configFound = trustedCommit(repository, scope, baseFound).then((commit) =>
    loadConfig(repository, request.config, commit),
  );
  const [tree, base, config] = await Promise.all([treeFound, baseFound, configFound]);

  const { pin } = stored;
  const onDefault = scope.start.kind === 'recent';
  // On the default branch, work that follows a cleared stretch is a new review.
  const previous = onDefault && pin?.cleared && pin.base !== base ? newReview(stored) : stored;
  const review = {
    ...previous,
    pin: onDefault && pin?.base !== base ? { base, head: scope.head, tree, cleared: false } : pin,
  };
  const change = await gitChange(repository, scope, { base, tree, ignore: config.settings.ignore }, review.snapshot);
  return { config, change, review };
}

/** The change as it is now, with the config that is in force for it. */
export async function openChange(target: Target, request: Request, review: Review): Promise<Opened> {
  if (target.scope) return openTrees(target.repository, target.scope, request, review);
  const config = await loadConfig(target.repository, request.config);
  return { config, review, change: await patchChange(target.patch.text, target.patch.name, config.settings.ignore) };
}
