import { join } from 'node:path';
import { count, digest, shellWord } from '../../core/text.ts';
import type { Patch } from '../../patches/build.ts';
import { loadGuards } from '../../patches/guards.ts';
import { applyToWorkTree } from '../../patches/work-tree.ts';
import { writeAtomically } from '../../system/files.ts';
import { note, type Patching, Stopped } from './patching.ts';

/** The kept copy is exact, so its context may hold keys. */
export function keep({ repository }: Patching, { diff }: Patch): { howTo: string; howToUndo: string } {
  const file = join(repository.stateDir, 'patches', `${digest(diff).slice(0, 8)}.patch`);
  writeAtomically(file, diff, { mode: 0o600 });
  const apply = `git -C ${shellWord(repository.root)} apply`;
  return {
    howTo: `The patch is kept; to apply it, run: ${apply} ${shellWord(file)}`,
    howToUndo: `To undo it, run: ${apply} -R ${shellWord(file)}`,
  };
}

/** A plan names a file just by mentioning it, as in "make sum.test.js pass", so what that lets through is told. */
async function noteWaived(patching: Patching, patch: Patch): Promise<void> {
  const { repository, policy } = patching;
  if (policy.named.size === 0) return;
  const reasons = await (await loadGuards(repository, patch.from, { ...policy, named: new Set() })).ofPatch(patch);
  if (reasons.length > 0)
    note(patching, `Allowed only since the plan names the files: the patch ${reasons.join('; ')}.`);
}

/** Shows the patch and, with the user's consent, applies it to the work tree. */
export async function deliver(patching: Patching, patch: Patch): Promise<void> {
  const { repository, settings, progress, yes } = patching;
  // Before the question, so that Ctrl-C there loses nothing.
  const { howTo, howToUndo } = keep(patching, patch);
  await patching.show(patch.shown);
  await noteWaived(patching, patch);
  if (settings.checks.length === 0) note(patching, 'No "checks" are configured, so nothing has tested this patch.');
  if (!yes && !(await progress.confirm(`Apply this patch to ${count(patch.edits.length, 'file')}?`))) {
    throw new Stopped(`Not applied, since that takes a confirmation or --yes. ${howTo}`);
  }
  const problem = applyToWorkTree(repository.root, patch.edits);
  if (problem) throw new Stopped(`Nothing was applied, since ${problem}. ${howTo}`);
  const paths = patch.edits.map(({ path }) => path).join(', ');
  note(patching, `Applied the patch to ${paths}. Nothing is staged or committed. ${howToUndo}`);
}
