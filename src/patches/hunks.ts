import { linesOf } from '../change/source.ts';
import { shorten } from '../core/text.ts';
import { BadPatch, type WrittenHunk } from './patch.ts';

// git apply and the diff libraries take the nearest of several matches, where this refuses to guess.

const bom = '\ufeff';
const withoutBom = (text: string): string => (text.startsWith(bom) ? text.slice(1) : text);
const bare = (line: string): string => withoutBom(line).trimEnd();

/** Finds runs of lines, whatever blanks they end in. Indentation counts, since in some languages it is the meaning. */
function finder(lines: string[]): (hunk: WrittenHunk, name: string) => number {
  const joined = (some: string[]): string => `\n${some.map((line) => `${bare(line)}\n`).join('')}`;
  const text = joined(lines);
  return ({ lines: written, line }, name) => {
    const old = written.filter((each) => /^[ -]/.test(each)).map((each) => each.slice(1));
    if (old.length === 0) {
      if (lines.length === 0) return 0;
      throw new BadPatch(`${name} has no lines of context, so its place is unknown`);
    }
    const wanted = joined(old);
    if (line && joined(lines.slice(line - 1, line - 1 + old.length)) === wanted) return line - 1;
    const offset = text.indexOf(wanted);
    if (offset < 0) {
      const present = new Set(lines.map(bare));
      const absent = old.find((each) => !present.has(bare(each)));
      const hint = absent === undefined ? 'its lines are not in that order' : `no line reads "${shorten(absent, 80)}"`;
      throw new BadPatch(`${name} does not match the file: ${hint}`);
    }
    if (text.includes(wanted, offset + 1)) {
      throw new BadPatch(`${name} is ambiguous: it fits in several places, and its line number is none of them`);
    }
    return text.slice(0, offset).split('\n').length - 1;
  };
}

/** Blank context at a hunk's end is often just the gap before what follows, or the file's last line feed. */
function trimmed(hunk: WrittenHunk): WrittenHunk {
  const end = hunk.lines.findLastIndex((line) => line.trim() !== '') + 1;
  const anchored = hunk.lines.slice(0, end).some((line) => /^[ -]/.test(line));
  return anchored ? { ...hunk, lines: hunk.lines.slice(0, end) } : hunk;
}

/** Whether the hunk says that the file is to end in a line feed, if it says. */
function finalNewline({ lines }: WrittenHunk): boolean | undefined {
  const marked = lines.filter((_, n) => lines[n + 1]?.startsWith('\\')).map((line) => line[0]);
  if (marked.includes('+')) return false;
  return marked.includes('-') ? true : undefined;
}

/**
 * `text` with the hunks applied. They are matched against `seen`, the same lines as the model saw them, so a masked
 * key in the context stays the real key. Lines that no hunk changes keep every byte. Throws `BadPatch`.
 */
export function applyHunks(path: string, text: string, hunks: WrittenHunk[], seen: string = text): string {
  const lines = linesOf(withoutBom(text));
  const find = finder(linesOf(withoutBom(seen)));
  const locate = (hunk: WrittenHunk, name: string): [WrittenHunk, number] => {
    try {
      return [hunk, find(hunk, name)];
    } catch {
      return [trimmed(hunk), find(trimmed(hunk), name)];
    }
  };
  const removed = new Set<number>();
  const added = new Map<number, { hunk: WrittenHunk; lines: string[] }>();
  const hadNewline = text.endsWith('\n') || lines.length === 0;
  let endsInNewline = hadNewline;

  // A model may show the same diff twice.
  const distinct = new Map(hunks.map((hunk) => [JSON.stringify(hunk), hunk]));
  for (const [n, written] of [...distinct.values()].entries()) {
    const name = `hunk ${n + 1} of ${path}`;
    let [hunk, at] = locate(written, name);
    for (const line of hunk.lines) {
      const insertion = added.get(at) ?? { hunk, lines: [] };
      if (line[0] === '-' ? removed.has(at) : line[0] === '+' && insertion.hunk !== hunk) {
        throw new BadPatch(`${name} changes the same lines as another hunk`);
      }
      if (line[0] === '-') removed.add(at);
      if (line[0] === '+') added.set(at, insertion).get(at)?.lines.push(line.slice(1));
      else if (line[0] !== '\\') at += 1;
    }
    if (at === lines.length) endsInNewline = finalNewline(hunk) ?? endsInNewline;
  }

  const ended = hadNewline ? lines.length : lines.length - 1;
  const endingAt = (n: number): string => (lines[Math.max(0, Math.min(n, ended - 1))]?.endsWith('\r') ? '\r\n' : '\n');
  let result = '';
  for (let n = 0; n <= lines.length; n += 1) {
    for (const line of added.get(n)?.lines ?? []) result += line + endingAt(n - 1);
    if (n < lines.length && !removed.has(n)) result += lines[n] + (n < ended ? '\n' : endingAt(n));
  }
  if (!endsInNewline) result = result.replace(/\r?\n$/, '');
  return text.startsWith(bom) && result ? bom + withoutBom(result) : result;
}
