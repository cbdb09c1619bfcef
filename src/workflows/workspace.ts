import { checkOut } from '../change/checkout.ts';
import { filesWithKeys } from './keys.ts';
import type { Session } from './session.ts';

/** Lends the folder that lanes read: the snapshot, read-only, with keys masked. A patch file has none. */
export async function withWorkspace<T>(
  { target, change, masked }: Session,
  use: (folder: string | null) => Promise<T>,
): Promise<T> {
  if (!target.scope) return use(null);
  const texts = filesWithKeys(change, masked).then(
    (keyed) => new Map(keyed.map(({ file, text }) => [file.path, text])),
  );
  const { folder, release } = await checkOut(target.repository, change.snapshot.tree, texts);
  try {
    return await use(folder);
  } finally {
    release();
  }
}
