import type { Repository } from '../system/repository.ts';

const nobody = ['-c', 'user.name=cross-review', '-c', 'user.email=cross-review@invalid'];

/** The tree that git gives for a merge of these commits, or null if a person would have to resolve it. */
export async function mergedTree(repository: Repository, [ours, theirs, ...rest]: string[]): Promise<string | null> {
  if (!ours || !theirs) return null;
  const { git } = repository;
  const tree = await git.ask(['merge-tree', '--write-tree', '--no-messages', ours, theirs]);
  if (!tree || rest.length === 0) return tree;
  const both = await git.text([
    ...nobody,
    'commit-tree',
    '--no-gpg-sign',
    '-p',
    ours,
    '-p',
    theirs,
    '-m',
    'Merge',
    tree,
  ]);
  return mergedTree(repository, [both, ...rest]);
}
