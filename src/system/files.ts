import { randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { messageOf, UsageError } from '../core/errors.ts';

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

/** Drops a BOM. */
export function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

/** A file that the user named. `-` is stdin. */
export function readInput(path: string): string {
  try {
    return decode(readFileSync(path === '-' ? 0 : path));
  } catch (error) {
    throw new UsageError(`Cannot read ${path}: ${messageOf(error)}. Check the path.`);
  }
}

export function readIfPresent(path: string): string | undefined {
  try {
    return decode(readFileSync(path));
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw new UsageError(`Cannot read ${path}: ${messageOf(error)}.`);
  }
}

/** A reader sees the old file or the new one, never a part. `flush` makes that hold across a power cut too. */
export function writeAtomically(path: string, text: string, options: { flush?: boolean; mode?: number } = {}): void {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, text, options);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw new UsageError(`Cannot write ${path}: ${messageOf(error)}. Free some space or mend the permissions.`);
  }
}

const xdgDefaults = { CONFIG: '.config', CACHE: '.cache', STATE: '.local/state' };

/** This tool's folder in the user's home. */
export function userDir(kind: keyof typeof xdgDefaults): string {
  return join(process.env[`XDG_${kind}_HOME`] || join(homedir(), xdgDefaults[kind]), 'cross-review');
}
