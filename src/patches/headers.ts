import { unquote } from '../change/patch-file.ts';
import type { FilePatch } from './patch.ts';

type Paths = Pick<FilePatch, 'from' | 'to'>;

/** Without the time after it, and without git's quoting. */
function nameIn(text: string): string | null {
  const name = unquote(text.trim()).trim();
  return /^([ab]\/)?\/?dev\/null$/.test(name) ? null : name;
}

export function pathsIn(before: string, after: string): Paths {
  const [from, to] = [nameIn(before), nameIn(after)];
  // The same name twice has no prefixes, even in a folder called "a".
  return from === to ? { from, to } : { from: from?.replace(/^a\//, '') ?? null, to: to?.replace(/^b\//, '') ?? null };
}

/** The file that a line of git's format opens, or of the format that OpenAI's models are trained on. */
export function openedBy(line: string): FilePatch | undefined {
  const [, action, path = ''] = /^\*\*\* (Add|Update|Delete) File: (.*)/.exec(line) ?? [];
  if (action) {
    return { from: action === 'Add' ? null : path.trim(), to: action === 'Delete' ? null : path.trim(), hunks: [] };
  }
  if (!line.startsWith('diff --git ')) return undefined;
  const names = line.slice('diff --git '.length).trim();
  const prefixed = names.search(/ "?b\//);
  const middle = prefixed >= 0 ? prefixed : names.length >> 1;
  return { ...pathsIn(names.slice(0, middle), names.slice(middle + 1)), hunks: [] };
}

/** What a line between a file's first line and its first hunk says. */
export function detailIn(line: string): Partial<FilePatch> | undefined {
  const [, key, value = ''] =
    /^(new file mode|deleted file mode|new mode|rename from|rename to|\*\*\* Move to:) (.*)/.exec(line) ?? [];
  if (key === 'new file mode') return { from: null, mode: value.trim() };
  if (key === 'deleted file mode') return { to: null };
  if (key === 'new mode') return { mode: value.trim() };
  if (key === 'rename from') return { from: nameIn(value) };
  return key ? { to: nameIn(value) } : undefined;
}
