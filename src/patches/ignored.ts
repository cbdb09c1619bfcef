import { constants, existsSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { cp, lstat, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { isCredentialFile } from '../secrets/credential-files.ts';
import { splitNul } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';

const dependencies = /(^|\/)(node_modules|\.yarn|\.pnp\.[^/]*|\.?venv|vendor|\.bundle|Pods|deps)(\/|$)/;
const budgetBytes = 20 * 2 ** 20;

/** What is left of `budget` after `path`. It stops looking once that is spent. */
async function remainder(path: string, budget: number): Promise<number> {
  const stat = await lstat(path);
  let left = budget - Math.max(stat.size, 4096);
  for (const name of stat.isDirectory() ? await readdir(path) : []) {
    if (left >= 0) left = await remainder(join(path, name), left);
  }
  return left;
}

/** A virtualenv names its own place and its editable installs by absolute path, so it would test the unpatched code. */
function relocate(virtualenv: string, from: string, to: string): void {
  const within = (folder: string): string[] =>
    existsSync(folder)
      ? readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
          entry.isSymbolicLink() ? [] : [join(folder, entry.name)],
        )
      : [];
  const installs = within(join(virtualenv, 'lib'))
    .flatMap((python) => within(join(python, 'site-packages')))
    .filter((file) => /\.(pth|egg-link)$|^__editable__.*\.py$/.test(basename(file)));
  for (const file of [...within(join(virtualenv, 'bin')), ...installs].filter((each) => statSync(each).isFile())) {
    const bytes = readFileSync(file);
    if (bytes.includes(from) && !bytes.includes(0)) writeFileSync(file, moved(bytes.toString(), from, to));
  }
}

/** `text` with every path at or below `from` moved to `to`. */
export function moved(text: string, from: string, to: string): string {
  return text.split(from).reduce((done, rest) => done + (/^[\w.-]/.test(rest) ? from : to) + rest);
}

/**
 * Copies what checks need and a snapshot lacks: submodules, installed dependencies, and other ignored files and folders
 * of up to 20 MB each. Links would be quicker, but a check would write through them into the user's tree.
 */
export async function copyIgnored({ git, root }: Repository, submodules: string[], folder: string): Promise<void> {
  const listing = await git.text(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  const ignored = splitNul(listing).map((path) => path.replace(/\/$/, ''));
  for (const path of [...submodules, ...ignored]) {
    const [original, copy] = [join(root, path), join(folder, path)];
    const isSubmodule = submodules.includes(path);
    if (!existsSync(original) || (existsSync(copy) && !isSubmodule) || isCredentialFile(path)) continue;
    const source = realpathSync(original);
    const isVirtualenv = existsSync(join(source, 'pyvenv.cfg'));
    try {
      const needed = isSubmodule || isVirtualenv || dependencies.test(path);
      if (!needed && (await remainder(source, budgetBytes)) < 0) continue;
      await cp(source, copy, {
        recursive: true,
        // A workspace's packages are relative links, which then lead to the patched code.
        verbatimSymlinks: true,
        preserveTimestamps: true,
        mode: constants.COPYFILE_FICLONE,
        filter: (each) => basename(each) !== '.git',
      });
    } catch {
      // Such as a server's socket or a container's volume. A check that needed it will say so.
      continue;
    }
    if (isVirtualenv) relocate(copy, root, folder);
  }
}
