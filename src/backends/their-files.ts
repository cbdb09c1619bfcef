import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import stripJsonComments from 'strip-json-comments';
import { UsageError } from '../core/errors.ts';
import { readIfPresent } from '../system/files.ts';
import { jsonObject } from './json.ts';

/** Another program's settings, which may hold comments. Broken ones are an error: they may name a gateway. */
export function parseSettings<T>(text: string, name: string): Partial<T> {
  const json = stripJsonComments(text, { trailingCommas: true });
  const settings = json.trim() ? jsonObject<T>(json) : {};
  if (!settings) throw new UsageError(`Cannot read ${name}: it is not a JSON object.`);
  return settings;
}

/** A missing file sets nothing. */
export function readSettings<T>(path: string): Partial<T> {
  return parseSettings<T>(readIfPresent(path) ?? '', path);
}

/** The full paths in a folder. None for a file, or for a folder that is missing or closed. */
export function entriesOf(dir: string): string[] {
  try {
    return readdirSync(dir).map((name) => join(dir, name));
  } catch {
    return [];
  }
}
