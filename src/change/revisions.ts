import { UsageError } from '../core/errors.ts';
import type { Repository } from '../system/repository.ts';

export async function commitOf({ git, refs }: Repository, revision: string): Promise<string> {
  const commit =
    refs.get(`refs/heads/${revision}`)?.commit ??
    (await git.ask(['rev-parse', '-q', '--verify', '--end-of-options', `${revision}^{commit}`]));
  if (commit && /^[0-9a-f]+$/.test(commit)) return commit;
  throw new UsageError(
    `"${revision}" is not a commit in this repository. Check the name or fetch it; paths go after --.`,
  );
}

export function treeOf({ git }: Repository, commit: string): Promise<string> {
  return git.text(['rev-parse', `${commit}^{tree}`]);
}

export async function isAncestor({ git }: Repository, older: string, newer: string): Promise<boolean> {
  return older === newer || (await git.ask(['merge-base', '--is-ancestor', older, newer])) !== null;
}

/** The latest commit of `head` that any of `others` has too. */
export function latestShared({ git }: Repository, head: string, others: string[]): Promise<string | null> {
  return others.length > 0 ? git.ask(['merge-base', head, ...others]) : Promise.resolve(null);
}

export async function mergeBase(
  repository: Repository,
  head: string,
  tips: string[],
  baseName: string,
): Promise<string> {
  const base = await latestShared(repository, head, tips);
  if (base) return base;
  throw new UsageError(
    repository.shallow
      ? `This shallow clone does not reach the merge base with ${baseName}. Run git fetch --unshallow.`
      : `There is no merge base with ${baseName}: the histories are unrelated. Name a base with --base REF.`,
  );
}

/** The first parent, or the empty tree for a first commit. */
export async function parentOf(repository: Repository, commit: string): Promise<string> {
  // The commit's own text names a parent even where a shallow clone hides it.
  const parent = /^tree \w+\nparent (\w+)/.exec(await repository.git.text(['cat-file', 'commit', commit]))?.[1];
  if (!parent) return repository.emptyTree;
  if (!repository.shallow || (await repository.git.ask(['cat-file', '-e', parent])) !== null) return parent;
  throw new UsageError(`This shallow clone lacks the parent of ${commit.slice(0, 7)}. Run git fetch --deepen 1.`);
}

export interface Commit {
  id: string;
  tree: string;
  message: string;
}

/** Newest first. */
export async function commitsBetween(
  { git, emptyTree }: Repository,
  base: string,
  head: string | null,
): Promise<Commit[]> {
  if (head === null || head === base) return [];
  const range = base === emptyTree ? [head] : [head, `^${base}`];
  const format = ['--no-commit-header', '--encoding=UTF-8', '--format=%x00%H %T %B'];
  const output = await git.text(['rev-list', '--topo-order', '--max-count=1000', ...format, ...range, '--']);
  return output
    .split('\0')
    .slice(1)
    .map((entry) => {
      const [id = '', tree = ''] = entry.split(' ', 2);
      return { id, tree, message: entry.slice(id.length + tree.length + 2).trim() };
    });
}
