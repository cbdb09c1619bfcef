import { copyFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { splitNul } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';
import { withScratch } from '../system/scratch.ts';

/**
 * The index, or the whole work tree, as a tree object. It is built in a copy of the index, so the user's is untouched.
 * `leaveOut` names files that count only once they are tracked.
 */
export function snapshotTree(
  { git, indexFile, head }: Repository,
  of: 'index' | 'work tree',
  leaveOut: string[] = [],
): Promise<string> {
  return withScratch(async (scratch) => {
    const env = { GIT_INDEX_FILE: join(scratch, 'index') };
    const index = statSync(indexFile, { throwIfNoEntry: false });
    if (index) {
      copyFileSync(indexFile, env.GIT_INDEX_FILE);
      // git rereads files as new as the index. With a fresh time it would miss an edit of the same size and second.
      utimesSync(env.GIT_INDEX_FILE, index.atime, Math.floor(index.mtimeMs / 1000));
    } else if (head) await git.text(['read-tree', head], { env });
    const run = (...args: string[]): Promise<string> =>
      git.text(['-c', 'core.splitIndex=false', '-c', 'core.safecrlf=false', ...args], { env });
    if (of === 'work tree') {
      const untracked = leaveOut.length > 0 ? await run('ls-files', '-z', '--others', '--', ...leaveOut) : '';
      await run('add', '-A', '--sparse');
      const reports = splitNul(untracked).filter((path) => leaveOut.includes(path));
      if (reports.length > 0) await run('update-index', '--force-remove', '--', ...reports);
    }
    return run('write-tree');
  });
}
