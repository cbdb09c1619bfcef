import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../core/errors.ts';
import type { Repository } from '../system/repository.ts';
import { isInPlace, isReached, keptFolderOf, relink, slotOf, unwrap, wrap } from './folder.ts';
import { findPlaces, isTracked, isUsable, type Place, setExcluded, share } from './places.ts';
import { type HookName, hookNames, hookText, isOurs } from './script.ts';
import { runsConfigHooks, setStandbys, standsBy } from './standby.ts';

/** The file or folder of a manager that overwrites hooks. */
function managerOf({ root }: Repository): string | undefined {
  return readdirSync(root).find((name) => /^\.husky$|^\.?lefthook(-local)?\.\w+$/.test(name));
}

const callsUs = (path: string, name: HookName): boolean => hookText(path).includes(`hook run ${name}`);

/** git gives a hook its input once, so the line opens a copy twice: for the gate, and for the rest of the script. */
function lineFor(name: HookName): string {
  const call = `cross-review hook run ${name} "$@"`;
  if (name === 'post-commit') return call;
  return `refs=$(mktemp) && cat >"$refs" && exec <"$refs" 9<"$refs" && rm "$refs" && ${call} <&9 || exit 1`;
}

/** Committed hooks are the team's, and are never moved. Throws if the gate then has no way to run. */
async function committedHooks(places: Place[], names: HookName[], hasStandby: boolean): Promise<Set<string>> {
  const committed = new Set<string>();
  for (const place of places) {
    for (const name of hookNames) {
      const slot = slotOf(place.folder, name);
      if (!(await isTracked(place, slot))) continue;
      committed.add(slot);
      if (!names.includes(name) || hasStandby || isOurs(slot) || callsUs(slot, name)) continue;
      throw new UsageError(
        `${slot} is committed, so it is left alone. Use git 2.54 or later, or make this its first command and run this again: ${lineFor(name)}`,
      );
    }
  }
  return committed;
}

/** What this git cannot keep up without help. */
function cautions(manager: string | undefined, { root }: Place, names: HookName[]): string[] {
  return [
    ...(root ? ['A new linked work tree has no hooks until you run cross-review hook install again.'] : []),
    ...(manager ? names.slice(1) : []).map(
      (name) =>
        `Reinstalling the hooks of ${manager} may overwrite ${name}: run this again afterwards, or call cross-review hook run ${name} from there.`,
    ),
  ];
}

/** Leaves exactly these hooks installed, and every other hook as it was. Returns what the user should know. */
export async function setHooks(repository: Repository, names: HookName[]): Promise<string[]> {
  const found = await findPlaces(repository);
  const [own] = found as [Place];
  if (names.length > 0 && !isUsable(own)) {
    throw new UsageError(`Hooks are off: ${own.folder} is not a folder. Unset core.hooksPath, or name a folder in it.`);
  }
  const places = found.filter(isUsable);
  const manager = managerOf(repository);
  const exposed = manager !== undefined || own.root !== undefined || repository.config.has('core.hookspath');
  const hasStandby = exposed && (await runsConfigHooks(repository));
  const committed = await committedHooks(places, names, hasStandby);

  const notes: string[] = [];
  for (const place of places) {
    const { folder } = place;
    const usedByOthers = place.shared ? await share(repository, place, names) : [];
    for (const name of hookNames.filter((each) => !committed.has(slotOf(folder, each)))) {
      if (!names.includes(name) && usedByOthers.includes(name)) continue;
      const setAside = names.includes(name) ? wrap(folder, name) : unwrap(folder, name);
      if (setAside) notes.push(`An earlier ${name} hook, since replaced by another, is now ${setAside}`);
    }
    relink(folder);
    for (const name of names) {
      const kept = join(keptFolderOf(folder), name);
      if (hookText(kept)) notes.push(`Your own ${name} hook still runs, from ${kept}`);
    }
    if (names.length > 0) notes.push(`The scripts are in ${folder}`);
    if (place.shared && names.length > 0) notes.push('They do nothing in other repositories that use that folder.');
    else if (usedByOthers.length > 0) notes.push(`The scripts stay in ${folder}, for other repositories.`);
  }
  if (names.length === 0 && repository.config.has('core.hookspath')) {
    // core.hooksPath may have been set since the install.
    const usual = join(repository.commonDir, 'hooks');
    for (const name of hookNames) unwrap(usual, name);
    relink(usual);
  }
  setExcluded(repository, places, names);
  await setStandbys(repository, exposed ? names : []);
  return hasStandby || names.length === 0 ? notes : [...notes, ...cautions(manager, own, names)];
}

/** Those of `names` that git would not reach from this work tree. */
export async function lostHooks(repository: Repository, names: HookName[]): Promise<HookName[]> {
  const [{ folder }] = (await findPlaces(repository)) as [Place];
  // That turns hooks off on purpose, so the standbys hold still too.
  if (folder === '/dev/null') return names;
  const manager = join(repository.root, managerOf(repository) ?? '.husky');
  const lost: HookName[] = [];
  for (const name of names) {
    const callers = [...(isReached(folder, name) ? [slotOf(folder, name)] : []), manager, join(manager, name)];
    if (isInPlace(folder, name) || callers.some((path) => callsUs(path, name))) continue;
    if (!(await standsBy(repository, name))) lost.push(name);
  }
  return lost;
}
