import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../core/errors.ts';
import type { Repository } from '../system/repository.ts';
import { isInPlace, keptFolderOf, relink, slotOf, unwrap, wrap } from './folder.ts';
import { findPlaces, isTracked, isUsable, type Place, setExcluded, share } from './places.ts';
import { type HookName, hookNames, hookText, isOurs } from './script.ts';
import { runsConfigHooks, setStandbys } from './standby.ts';

function managerOf({ root }: Repository): string | undefined {
  return readdirSync(root)
    .map((name) => /^\.(husky)$|^\.?(lefthook)(-local)?\.\w+$/.exec(name))
    .map((match) => match?.[1] ?? match?.[2])
    .find(Boolean);
}

/** Committed hooks are the team's, and are never moved. Throws if the gate then has no way to run. */
async function committedHooks(places: Place[], names: HookName[], hasStandby: boolean): Promise<Set<string>> {
  const committed = new Set<string>();
  for (const place of places) {
    for (const name of hookNames) {
      const slot = slotOf(place.folder, name);
      if (!(await isTracked(place, slot))) continue;
      committed.add(slot);
      if (!names.includes(name) || hasStandby || isOurs(slot) || hookText(slot).includes(`hook run ${name}`)) continue;
      throw new UsageError(
        `${slot} is committed, so it is left alone. Add the line: cross-review hook run ${name} "$@" || exit 1 to it and run this again, or use git 2.54 or later.`,
      );
    }
  }
  return committed;
}

/** What this git cannot keep up without help. */
function cautions(manager: string | undefined, { root }: Place, names: HookName[]): string[] {
  return [
    ...(root ? ['A new linked work tree has no hooks until you run cross-review hook install again.'] : []),
    ...(manager && names.length > 1
      ? [`${manager} replaces ${names.slice(1).join(' and ')} when it reinstalls: run this again afterwards.`]
      : []),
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
  setExcluded(repository, places, names);
  await setStandbys(repository, exposed ? names : []);
  return hasStandby || names.length === 0 ? notes : [...notes, ...cautions(manager, own, names)];
}

/** Those of `names` that git would not reach from this work tree. */
export async function lostHooks(repository: Repository, names: HookName[]): Promise<HookName[]> {
  const [{ folder }] = (await findPlaces(repository)) as [Place];
  const lost = names.filter(
    (name) => !isInPlace(folder, name) && !hookText(slotOf(folder, name)).includes(`hook run ${name}`),
  );
  const hasStandby = repository.config.has('hook.cross-review-reference-transaction.command');
  return lost.length > 0 && hasStandby && (await runsConfigHooks(repository)) ? [] : lost;
}
