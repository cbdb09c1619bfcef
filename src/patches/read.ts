import { UnreadableAnswer } from '../core/errors.ts';
import { detailIn, openedBy, pathsIn } from './headers.ts';
import { type FilePatch, pathOf, type WrittenHunk } from './patch.ts';

// git apply and the diff libraries trust a hunk's counts or stop at prose, and a model's diff allows neither.

const limits = { characters: 2_000_000, hunks: 1000 };
const bodyLine = /^[ +\\-]/;
/** Outside a hunk, a change that would be lost. A list item or a rule is prose. */
const strayChange = /^(\+|-(?! \S|-+\s*$))/;

class Reader {
  readonly files: FilePatch[] = [];
  fence: { indent: string; marks: string } | undefined;
  /** The file whose `---` and `+++` lines may still come. */
  #opened: FilePatch | undefined;
  #hunk: WrittenHunk | undefined;
  /** Empty lines are context if more of the hunk follows, and else only spacing. */
  #blanks = 0;

  /** Returns how many lines it took. */
  read([raw = '', ...ahead]: string[]): number {
    if (this.#readFence(raw)) return 1;
    const indent = this.fence?.indent ?? '';
    const [line = '', next = '', third = ''] = [raw, ...ahead].map((text) =>
      text.startsWith(indent) ? text.slice(indent.length) : text.trimStart(),
    );
    // Inside a hunk, these two may be a removed "-- comment" and an added "++ line".
    const isHeader = !this.#hunk || third.startsWith('@@') || /^--- (a\/|\/dev\/null)/.test(line);
    if (line.startsWith('--- ') && next.startsWith('+++ ') && isHeader) {
      const paths = pathsIn(line.slice(4), next.slice(4));
      if (this.#opened && pathOf(this.#opened) === pathOf(paths)) Object.assign(this.#opened, paths);
      else this.files.push({ ...paths, hunks: [] });
      this.#startHunk();
      return 2;
    }
    const file = openedBy(line);
    if (file) {
      this.files.push(file);
      [this.#opened, this.#hunk] = [file, undefined];
    } else if (line.startsWith('@@')) this.#startHunk(/^@@ -(\d+)/.exec(line)?.[1]);
    else if (/^(GIT binary patch|Binary files .* differ|copy from .*)$/.test(line)) {
      throw new UnreadableAnswer('the diff copies a file or changes a binary one');
    } else this.#readBody(line);
    return 1;
  }

  #readFence(line: string): boolean {
    const [, indent = '', marks, info = ''] = /^( *)(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (!marks) return false;
    if (this.fence) {
      // One more space makes it a line of context in a Markdown file.
      const deeper = indent.length > this.fence.indent.length;
      if (deeper || info.trim() || !marks.startsWith(this.fence.marks)) return false;
      this.fence = undefined;
    } else if ((this.#hunk && indent) || info.includes('`')) return false;
    else this.fence = { indent, marks };
    this.#opened = this.#hunk = undefined;
    return true;
  }

  #startHunk(line?: string): void {
    const file = this.files.at(-1);
    if (!file) throw new UnreadableAnswer('a hunk has no file name above it');
    this.#hunk = { line: line === undefined ? undefined : Number(line), lines: [] };
    file.hunks.push(this.#hunk);
    [this.#opened, this.#blanks] = [undefined, 0];
  }

  #readBody(line: string): void {
    if (this.#opened && bodyLine.test(line)) this.#startHunk();
    const hunk = this.#hunk;
    if (this.#opened) Object.assign(this.#opened, detailIn(line));
    else if (!hunk) {
      if (this.files.length > 0 && strayChange.test(line)) throw new UnreadableAnswer('a changed line is in no hunk');
    } else if (line === '') this.#blanks += 1;
    else if (/^(\*\*\* End |diff -|Index: )/.test(line) || !(this.fence || bodyLine.test(line))) this.#hunk = undefined;
    else {
      for (; this.#blanks > 0; this.#blanks -= 1) if (hunk.lines.length > 0) hunk.lines.push(' ');
      // Context that lost its space still has to match the file.
      hunk.lines.push(bodyLine.test(line) ? line : ` ${line}`);
    }
  }
}

/** The files of the unified diff in a model's answer, with or without fences and prose. Throws `UnreadableAnswer`. */
export function readPatch(answer: string): FilePatch[] {
  if (answer.length > limits.characters) throw new UnreadableAnswer('the diff is over the limit of 2 MB');
  const lines = answer.replace(/^\ufeff/, '').split(/\r?\n/);
  const reader = new Reader();
  for (let at = 0; at < lines.length; ) at += reader.read(lines.slice(at, at + 3));
  if (reader.fence) throw new UnreadableAnswer('it was cut off inside a code block');
  const files = reader.files
    .map((file) => ({ ...file, hunks: file.hunks.filter((hunk) => hunk.lines.length > 0) }))
    .filter(pathOf);
  if (files.length === 0) throw new UnreadableAnswer('it holds no unified diff');
  if (files.length + files.flatMap((file) => file.hunks).length > limits.hunks) {
    throw new UnreadableAnswer(`the diff is over the limit of ${limits.hunks} files and hunks`);
  }
  return files;
}

/** For showing one model what another wrote. */
export function writePatch(files: FilePatch[]): string {
  const lines = files.flatMap(({ from, to, hunks }) => [
    `--- ${from === null ? '/dev/null' : `a/${from}`}`,
    `+++ ${to === null ? '/dev/null' : `b/${to}`}`,
    ...hunks.flatMap((hunk) => [hunk.line === undefined ? '@@' : `@@ -${hunk.line} +${hunk.line} @@`, ...hunk.lines]),
  ]);
  return `${lines.join('\n')}\n`;
}
