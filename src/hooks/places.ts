import { existsSync, rmSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { UsageError } from '../core/errors.ts';
import { readIfPresent, writeAtomically } from '../system/files.ts';
import { complaintOf, runGit, splitNul } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';
import { keptFolderOf } from './folder.ts';
import { type HookName, hookNames } from './script.ts';

/** A folder where git looks for hooks. */
export interface Place {
  folder: string;
  /** The work tree that it is part of, if any. */
  root?: string;
  /** It is outside this clone, so other repositories may use it. */
  shared: boolean;
}

const isInside = (folder: string, path: string): boolean => `${path}/`.startsWith(`${folder}/`);

/** The hooks folder of this work tree, then those of the others: a relative core.hooksPath gives each its own. */
export async function findPlaces({ git, root, commonDir }: Repository): Promise<Place[]> {
  const listed = splitNul(await git.text(['worktree', 'list', '--porcelain', '-z']));
  const others = listed.flatMap((line) => /^worktree (.*)/s.exec(line)?.[1] ?? []);
  const roots = [...new Set([root, ...others.filter((other) => existsSync(join(other, '.git')))])];
  const places = new Map<string, Place>();
  for (const cwd of roots) {
    // Not through `git`, which has hooks turned off.
    const found = await runGit(['rev-parse', '--path-format=absolute', '--git-path', 'hooks'], { cwd });
    if (!found.ok && cwd === root) throw new UsageError(`The hooks folder is unknown: ${complaintOf(found)}.`);
    if (!found.ok) continue;
    const folder = found.stdout.toString().replace(/\/?\n$/, '');
    const own = isInside(commonDir, folder);
    const tree = own ? undefined : [cwd, ...roots].find((each) => isInside(each, folder));
    places.set(folder, { folder, root: tree, shared: !own && !tree });
  }
  return [...places.values()];
}

export function isUsable({ folder }: Place): boolean {
  return statSync(folder, { throwIfNoEntry: false })?.isDirectory() !== false;
}

export async function isTracked({ root }: Place, path: string): Promise<boolean> {
  return root !== undefined && (await runGit(['ls-files', '--error-unmatch', '--', path], { cwd: root })).ok;
}

/** Keeps our files in a work tree out of `git status` and out of commits. */
export function setExcluded({ commonDir }: Repository, places: Place[], names: HookName[]): void {
  const path = join(commonDir, 'info', 'exclude');
  const before = readIfPresent(path) ?? '';
  const patterns = places.flatMap(({ folder, root }) => {
    if (!root || names.length === 0) return [];
    const files = [keptFolderOf(folder), ...names.map((name) => join(folder, name))];
    return files.map((file) => `/${relative(root, file).replace(/[\\*?[]/g, '\\$&')}\n`);
  });
  const block = patterns.length > 0 ? `# cross-review hooks\n${[...new Set(patterns)].join('')}# end\n` : '';
  const after = block + before.replace(/^# cross-review hooks\r?\n.*?^# end\r?\n/ms, '');
  if (after !== before) writeAtomically(path, after);
}

/** Notes which hooks this clone wants from a shared folder, and gives those that other clones still want. */
export async function share({ commonDir }: Repository, { folder }: Place, names: HookName[]): Promise<HookName[]> {
  const path = join(folder, 'cross-review-repositories');
  const users = names.length > 0 ? [commonDir] : [];
  const wanted: string[] = [];
  for (const other of (readIfPresent(path) ?? '').split('\n').filter((line) => line && line !== commonDir)) {
    const hooks = await runGit(['config', '--file', join(other, 'config'), '--get-all', 'crossreview.hook']);
    // A clone that is not there may have been moved, and must not lose its gate.
    if (!hooks.ok && existsSync(other)) continue;
    users.push(other);
    wanted.push(...(hooks.ok ? hooks.stdout.toString().split('\n') : hookNames));
  }
  if (users.length > 0) writeAtomically(path, `${users.join('\n')}\n`);
  else rmSync(path, { force: true });
  return hookNames.filter((name) => wanted.includes(name));
}
