import { isDeepStrictEqual } from 'node:util';
import { tryJson } from '../answers/blocks.ts';
import { type Edit, folded } from './patch.ts';

type Manifest = Record<string, Record<string, unknown> | undefined>;

const hookKeys = ['husky', 'simple-git-hooks', 'gitHooks', 'pre-commit', 'lint-staged'];

/** What an edit to a package.json changes of what runs: a git hook, or a script that a check may be. */
export function changedInManifest({ path, before, after }: Edit): 'hooks' | 'scripts' | undefined {
  if (!/(^|\/)package\.json$/.test(folded(path))) return undefined;
  const read = (text: string | null): Manifest => (tryJson(text?.trim() ?? '') ?? {}) as Manifest;
  const [old, now] = [read(before), read(after)];
  if (hookKeys.some((key) => !isDeepStrictEqual(old[key], now[key]))) return 'hooks';
  return Object.entries(old.scripts ?? {}).some(([name, text]) => now.scripts?.[name] !== text) ? 'scripts' : undefined;
}
