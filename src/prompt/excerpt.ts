import { type ChangedFile, numberedLines } from '../core/diff.ts';
import { shorten } from '../core/text.ts';
import type { Place } from '../core/vote.ts';
import { type Part, quotePath, showLine } from './parts.ts';

const widestLine = 300;
const longestPlace = 30;

/** The code around a place, numbered. With `file`, the change's own lines are marked and its removed ones shown. */
export function excerptAt({ line, endLine }: Place, lines: string[], margin: number, file?: ChangedFile): string {
  const first = line ?? file?.hunks[0]?.newStart ?? 1;
  const from = Math.max(1, first - margin);
  const to = Math.min(endLine ?? first, first + longestPlace) + margin;
  const near = file?.hunks.filter((hunk) => hunk.newStart <= to && hunk.newStart + hunk.lines.length >= from) ?? [];
  const changed = near
    .flatMap(numberedLines)
    .filter(({ sign, newLine }) => sign !== ' ' && newLine >= from && newLine <= to);
  const added = new Set(changed.filter(({ sign }) => sign === '+').map(({ newLine }) => newLine));
  const kept = lines
    .slice(from - 1, to)
    .map((text, n) => ({ sign: added.has(from + n) ? '+' : ' ', newLine: from + n, text }) as const);
  return [...changed.filter(({ sign }) => sign === '-').slice(0, longestPlace), ...kept]
    .sort((a, b) => a.newLine - b.newLine)
    .map((shown) => showLine({ ...shown, text: shorten(shown.text, widestLine) }))
    .join('');
}

/** For a lane with no file tools: the lines around the parts, with the widest margin that fits `budget`. */
export function surroundings(partsByFile: Part[][], files: Map<string, string[]>, budget: number): string {
  for (const margin of [200, 60, 20, 8]) {
    const text = partsByFile
      .map((parts) => {
        const { path } = parts[0] as Part;
        const lines = files.get(path) ?? [];
        const wanted = new Uint8Array(lines.length + 1);
        for (const { from, to } of parts) wanted.fill(1, Math.max(0, from - margin), to + margin + 1);
        for (const { from, to } of parts) wanted.fill(0, from, to + 1);
        const shown = lines
          .map((line, n) =>
            wanted[n + 1] ? showLine({ sign: ' ', newLine: n + 1, text: shorten(line, widestLine) }) : '',
          )
          .join('');
        return shown && `## ${quotePath(path)}\n${shown}`;
      })
      .join('');
    if (Buffer.byteLength(text) <= budget) return text;
  }
  return '';
}
