import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { withLock } from '../system/lock.ts';
import type { Repository } from '../system/repository.ts';
import { readReview, shelfOf } from './store.ts';

// git moves a branch's config section when it is renamed, and removes it when it is deleted.
const settingOf = (branch: string): string => `branch.${branch}.crossreviewid`;
const validId = /^[0-9a-f]{16}$/;

/** The local branches that name this review as theirs. */
export function branchesOf({ config }: Repository, id: string): string[] {
  return [...config].flatMap(([key, value]) =>
    value === id ? (/^branch\.(.+)\.crossreviewid$/.exec(key)?.[1] ?? []) : [],
  );
}

export function reviewIdOf(repository: Repository, branch: string): string | undefined {
  const id = repository.config.get(settingOf(branch));
  if (!id || !validId.test(id)) return undefined;
  const claimants = branchesOf(repository, id);
  if (claimants.length === 1) return id;
  // `git branch -c` copies the setting. The copy gets a review of its own, and inherits like any new branch.
  const owner = readReview(shelfOf(repository.stateDir, id))?.name ?? '';
  return (claimants.includes(owner) ? owner : claimants[0]) === branch ? id : undefined;
}

export function createReviewId({ git, stateDir, config }: Repository, branch: string): Promise<string> {
  const setting = settingOf(branch);
  return withLock(join(stateDir, 'ids.lock'), async () => {
    const meanwhile = await git.ask(['config', '--local', '--get', setting]);
    const id = meanwhile && meanwhile !== config.get(setting) ? meanwhile : randomBytes(8).toString('hex');
    if (id !== meanwhile) await git.text(['config', '--local', '--replace-all', setting, id]);
    config.set(setting, id);
    return id;
  });
}
