import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cleanUpOnExit } from './exit.ts';

/** Lends an empty private folder, which is removed afterwards or when this process ends. */
export async function withScratch<T>(use: (dir: string) => Promise<T>): Promise<T> {
  // The real path, because macOS links its temporary folder and programs compare paths as text.
  const dir = realpathSync.native(mkdtempSync(join(tmpdir(), 'cross-review-')));
  const remove = cleanUpOnExit(() => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }));
  try {
    return await use(dir);
  } finally {
    remove();
  }
}
