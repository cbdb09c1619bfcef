/** The patch does not fit the code. Its writer may be able to mend it, so the message says what is wrong and where. */
export class BadPatch extends Error {}

/** A person has to make this change. The message completes "The patch …". */
export class Guarded extends Error {}

/** A hunk as a model wrote it. Its counts are never read, and its line number only breaks a tie. */
export interface WrittenHunk {
  line?: number;
  /** Each starts with `+`, `-`, a space, or the backslash of "No newline at end of file". */
  lines: string[];
}

/** One file's part of a model's diff. A null path is a side that does not exist. */
export interface FilePatch {
  from: string | null;
  to: string | null;
  mode?: string;
  hunks: WrittenHunk[];
}

/** What becomes of one file. A rename is two edits. */
export interface Edit {
  path: string;
  before: string | null;
  after: string | null;
  /** Given only where it is new or changes. */
  mode?: string;
}

export function pathOf({ from, to }: Pick<FilePatch, 'from' | 'to'>): string {
  return to ?? from ?? '';
}

/** One spelling for the names that macOS and Windows take for the same file. */
export function folded(path: string): string {
  return path
    .normalize('NFC')
    .replace(/[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g, '')
    .toUpperCase()
    .toLowerCase();
}
