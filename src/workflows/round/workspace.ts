import { checkOut } from '../../change/checkout.ts';
import type { Context } from '../session/index.ts';
import { filesWithKeys } from '../session/keys.ts';

export type Lend = <T>(use: (folder: string | null) => Promise<T>) => Promise<T>;

/**
 * Starts on the folder that lanes read, so that git writes it while prompts are built: the snapshot, read-only, with
 * keys masked. The result lends it once. A patch file has none.
 */
export function prepareWorkspace({ target, change, masked }: Context): Lend {
  if (!target.scope) return (use) => use(null);
  const texts = filesWithKeys(change, masked).then(
    (keyed) => new Map(keyed.map(({ file, text }) => [file.path, text])),
  );
  const ready = checkOut(target.repository, change.snapshot.tree, texts);
  // A failure is the borrower's to report.
  for (const step of [texts, ready]) step.catch(() => {});
  return async (use) => {
    const { folder, release } = await ready;
    return use(folder).finally(release);
  };
}
