import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { count, digest, shellWord } from '../../core/text.ts';
import type { Patch } from '../../patches/build.ts';
import { applyToWorkTree } from '../../patches/work-tree.ts';
import { writeAtomically } from '../../system/files.ts';
import { note, type Patching, Stopped } from './patching.ts';

/** The kept copy is exact, so its context may hold keys. */
export function keep({ repository }: Patching, { diff }: Patch): { file: string; howTo: string } {
  const file = join(repository.stateDir, 'patches', `${digest(diff).slice(0, 8)}.patch`);
  writeAtomically(file, diff, { mode: 0o600 });
  return {
    file,
    howTo: `The patch is kept; to apply it, run: git -C ${shellWord(repository.root)} apply ${shellWord(file)}`,
  };
}

/** Shows the patch and, with the user's consent, applies it to the work tree. */
export async function deliver(patching: Patching, patch: Patch): Promise<void> {
  const { repository, settings, progress, yes } = patching;
  // Before the question, so that Ctrl-C there loses nothing.
  const { file, howTo } = keep(patching, patch);
  await patching.show(patch.shown);
  if (settings.checks.length === 0) note(patching, 'No "checks" are configured, so nothing has tested this patch.');
  if (!yes && !(await progress.confirm(`Apply this patch to ${count(patch.edits.length, 'file')}?`))) {
    throw new Stopped(`Not applied, since that takes a confirmation or --yes. ${howTo}`);
  }
  const problem = applyToWorkTree(repository.root, patch.edits);
  if (problem) throw new Stopped(`Nothing was applied, since ${problem}. ${howTo}`);
  rmSync(file, { force: true });
  note(
    patching,
    `Applied the patch to ${patch.edits.map(({ path }) => path).join(', ')}. Nothing is staged or committed.`,
  );
}
