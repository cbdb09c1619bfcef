import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isCredentialFile } from '../secrets/credential-files.ts';
import { BadPatch, folded, Guarded } from './patch.ts';

/** "a", "a/b", "a/b/c". */
export function stepsTo(path: string): string[] {
  return path.split('/').map((_, n, parts) => parts.slice(0, n + 1).join('/'));
}

/** Throws unless a write to `path` would land on a plain file of this very repository. */
export function checkOnDisk(root: string, path: string): void {
  for (const step of stepsTo(path)) {
    const stat = lstatSync(join(root, step), { throwIfNoEntry: false });
    if (!stat) return;
    if (stat.isSymbolicLink()) {
      throw new Guarded(`writes through the symbolic link ${step}, which may lead outside the repository`);
    }
    if (step === path ? !stat.isFile() : !stat.isDirectory()) {
      throw new BadPatch(`${step} is not a ${step === path ? 'file' : 'folder'}`);
    }
    if (step !== path && lstatSync(join(root, step, '.git'), { throwIfNoEntry: false })) {
      throw new Guarded(`touches ${path}, which is outside this repository, in the one at ${step}`);
    }
  }
}

/** Turns a path as a model wrote it into one from the top of the tree, or throws. `known` lists the tree's files. */
export function pathResolver(root: string, workspace: string | null, known: Set<string>): (written: string) => string {
  const spellings = new Map([...known].flatMap(stepsTo).map((step) => [folded(step), step]));
  return (written) => {
    const top = [workspace, root].find((folder) => folder && written.startsWith(`${folder}/`));
    let path = posix.normalize(top ? written.slice(top.length + 1) : written);
    if (!known.has(path) && /^[ab]\//.test(path) && known.has(path.slice(2))) path = path.slice(2);
    if (/^(\/|~\/|[a-z]:[\\/]|\.\.([\\/]|$))/i.test(path)) {
      throw new Guarded(`touches ${written}, which is outside the repository`);
    }
    // biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the job
    if (path.length > 1000 || /[\0-\x1f\\]|\/$|[^/]{256}/.test(path))
      throw new BadPatch(`"${written}" is no file name`);
    if (/(^|\/)(\.git[. ]*(:[^/]*)?|git~1)(\/|$)/.test(folded(path))) {
      throw new Guarded(`touches ${path}, which is inside git's own folder`);
    }
    if (isCredentialFile(path)) throw new Guarded(`touches ${path}, which holds credentials`);
    for (const step of known.has(path) ? [] : stepsTo(path)) {
      const twin = spellings.get(folded(step)) ?? step;
      if (twin !== step)
        throw new Guarded(`touches ${step}, which differs from ${twin} only in letter case or accents`);
      spellings.set(folded(step), step);
    }
    checkOnDisk(root, path);
    return path;
  };
}
