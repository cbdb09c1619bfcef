import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import stripJsonComments from 'strip-json-comments';
import { readIfPresent } from '../system/files.ts';
import { jsonObject } from './json.ts';

/** Another program's settings, which may hold comments. A missing or broken file sets nothing. */
export function readSettings<T>(path: string): Partial<T> {
  return jsonObject<T>(stripJsonComments(readIfPresent(path) ?? '', { trailingCommas: true })) ?? {};
}

/** The full paths in a folder. None for a file, or for a folder that is missing or closed. */
export function entriesOf(dir: string): string[] {
  try {
    return readdirSync(dir).map((name) => join(dir, name));
  } catch {
    return [];
  }
}
