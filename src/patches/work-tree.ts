import { randomUUID } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '../core/errors.ts';
import type { Edit } from './patch.ts';
import { checkOnDisk } from './paths.ts';
import { modes } from './trees.ts';

const withCrlf = (text: string): string => text.replace(/\r?\n/g, '\r\n');

/** The edit in the work tree's own line endings, which git may have converted. Nothing if the file has changed. */
function onDisk(root: string, edit: Edit): Edit | undefined {
  checkOnDisk(root, edit.path);
  const file = join(root, edit.path);
  if (!existsSync(file)) return edit.before === null ? edit : undefined;
  if (edit.before === null) return undefined;
  const now = readFileSync(file);
  if (now.equals(Buffer.from(edit.before))) return edit;
  return now.equals(Buffer.from(withCrlf(edit.before)))
    ? { ...edit, after: edit.after && withCrlf(edit.after) }
    : undefined;
}

/** Every step that it takes goes into `undo`. Gives the place where the old file was set aside. */
function swap(file: string, { before, after, mode }: Edit, undo: (() => void)[]): string {
  const aside = join(dirname(file), `.cross-review-${randomUUID()}`);
  const permissions = before === null ? undefined : statSync(file).mode & 0o777;
  if (before !== null) {
    renameSync(file, aside);
    undo.push(() => renameSync(aside, file));
  }
  if (after === null) return aside;
  const created = mkdirSync(dirname(file), { recursive: true });
  undo.push(() => rmSync(created ?? file, { recursive: true, force: true }));
  const executable = mode === modes.executable;
  writeFileSync(file, after, { mode: permissions ?? (executable ? 0o777 : 0o666) });
  if (permissions !== undefined) {
    chmodSync(file, mode ? (permissions & 0o666) | (executable ? (permissions & 0o444) >> 2 : 0) : permissions);
  }
  return aside;
}

/**
 * Makes every edit or none, and says why if none. git apply removes files before it writes any, so a full disk there
 * loses uncommitted work. This never yields, so Ctrl-C waits for it.
 */
export function applyToWorkTree(root: string, edits: Edit[]): string | undefined {
  const undo: (() => void)[] = [];
  let oldFiles: string[];
  try {
    const current = edits.map((edit) => onDisk(root, edit));
    const changed = edits.filter((_, n) => !current[n]).map(({ path }) => path);
    if (changed.length > 0) return `${changed.join(', ')} changed in the meantime`;
    oldFiles = (current as Edit[]).map((edit) => swap(join(root, edit.path), edit, undo));
  } catch (error) {
    for (const step of undo.reverse()) step();
    return `it could not be written (${messageOf(error)})`;
  }
  for (const file of oldFiles) rmSync(file, { force: true });
  return undefined;
}
