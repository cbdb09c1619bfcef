import { join } from 'node:path';
import { type Git, splitNul } from '../system/git.ts';
import { withScratch } from '../system/scratch.ts';

export const modes = { file: '100644', executable: '100755', link: '120000', submodule: '160000' };

/** Each file's mode, by path. */
export async function listTree(git: Git, tree: string): Promise<Map<string, string>> {
  const entries = splitNul(await git.text(['ls-tree', '-r', '-z', tree]));
  return new Map(entries.map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry.slice(0, 6)]));
}

/** `tree` with these files in it, or without those whose text is null. The user's index is not involved. */
export function treeWith(
  git: Git,
  tree: string,
  files: { path: string; text: string | null; mode: string }[],
): Promise<string> {
  return withScratch(async (scratch) => {
    const env = { GIT_INDEX_FILE: join(scratch, 'index') };
    const run = (args: string[], input?: string): Promise<string> =>
      git.text(['-c', 'core.splitIndex=false', '-c', 'core.sparseCheckout=false', ...args], { env, input });
    let entries = '';
    for (const { path, text, mode } of files) {
      const blob = text === null ? '0'.repeat(tree.length) : await run(['hash-object', '-w', '--stdin'], text);
      entries += `${text === null ? 0 : mode} ${blob}\t${path}\0`;
    }
    await run(['read-tree', tree]);
    await run(['update-index', '-z', '--index-info'], entries);
    return run(['write-tree']);
  });
}

/** A diff that `git apply` takes. */
export async function diffOf(git: Git, from: string, to: string): Promise<string> {
  return (await git.bytes(['-c', 'core.quotePath=false', 'diff-tree', '-r', '-p', '--text', from, to])).toString();
}
