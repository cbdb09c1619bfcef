import { type ChangedFile, type NumberedLine, numberedLines } from './diff.ts';
import { digest } from './text.ts';
import type { Place } from './vote.ts';

/** A place that follows its code from one snapshot to the next. */
export interface Anchor extends Place {
  /** The fingerprint of the lines when the anchor was set. */
  print?: string;
  /** True while the lines are no longer those. */
  changed?: boolean;
}

/** Neighbouring removed and added lines, with no context. */
interface Run {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
}

interface FileEdit {
  file: ChangedFile;
  runs: Run[];
  /** Each hunk's lines on the new side. */
  stretches: NumberedLine[][];
}

/** The difference between two snapshots, by old path. */
export type Edits = Map<string, FileEdit>;

// A shorter text, such as a closing brace, is found anywhere and proves no move.
const shortestMovableText = 12;
// Past this the whole file counts as edited, which keeps the ledger small.
const mostPlacesInFile = 50;

/** Holds no code, so it is safe to store for a line with a key. The lengths make a search cheap. */
function fingerprint(lines: string[]): string {
  return `${lines.length}:${lines[0]?.length}:${digest(...lines)}`;
}

export function anchorAt<P extends Place>(place: P, lines: string[] | undefined): P & Anchor {
  if (!lines || place.line === null) return place;
  return { ...place, print: fingerprint(lines.slice(place.line - 1, place.endLine ?? place.line)), changed: false };
}

function editOf(file: ChangedFile): FileEdit {
  const runs: Run[] = [];
  const stretches = file.hunks.map((hunk) => {
    const lines = numberedLines(hunk);
    for (const [n, { sign, oldLine, newLine }] of lines.entries()) {
      if (sign === ' ') continue;
      if ((lines[n - 1]?.sign ?? ' ') === ' ')
        runs.push({ oldStart: oldLine, oldLines: 0, newStart: newLine, newLines: 0 });
      (runs.at(-1) as Run)[sign === '-' ? 'oldLines' : 'newLines'] += 1;
    }
    return lines.filter(({ sign }) => sign !== '-');
  });
  return { file, runs, stretches };
}

export function editsOf(files: ChangedFile[]): Edits {
  return new Map(files.map((file) => [file.oldPath, editOf(file)]));
}

/** Where the edits landed, with a line on each side so that a pure removal has a place too. */
export function editedPlaces(edits: Edits): Place[] {
  return [...edits.values()].flatMap(({ file, runs }): Place[] =>
    file.status === 'deleted' || runs.length === 0 || runs.length > mostPlacesInFile
      ? [{ file: file.path, line: null, endLine: null }]
      : runs.map(({ newStart, newLines }) => ({ file: file.path, line: newStart - 1, endLine: newStart + newLines })),
  );
}

function mapLine(runs: Run[], line: number): number {
  const run = runs.findLast(({ oldStart }) => oldStart <= line);
  if (!run) return line;
  const offset = line - run.oldStart;
  return (
    run.newStart +
    (offset < run.oldLines ? Math.min(offset, Math.max(0, run.newLines - 1)) : offset - run.oldLines + run.newLines)
  );
}

/** The place in the newer snapshot, and whether an edit fell inside it. */
export function movePlace(place: Place, edits: Edits): { place: Place; touched: boolean } {
  const edit = place.file === null ? undefined : edits.get(place.file);
  if (!edit) return { place, touched: false };
  const { file, runs } = edit;
  const { line, endLine } = place;
  if (line === null || file.status === 'deleted' || file.status === 'added') {
    return { place: { file: file.path, line, endLine }, touched: file.status !== 'renamed' || runs.length > 0 };
  }
  const last = endLine ?? line;
  return {
    place: { file: file.path, line: mapLine(runs, line), endLine: endLine === null ? null : mapLine(runs, endLine) },
    touched: runs.some(({ oldStart, oldLines }) => oldStart <= last && oldStart + oldLines > line),
  };
}

/** The offsets at which `lines` has this fingerprint. */
function occurrences(print: string, lines: string[]): number[] {
  const [length = 1, firstLength] = print.split(':').map(Number);
  return lines.flatMap((line, n) =>
    line.length === firstLength && fingerprint(lines.slice(n, n + length)) === print ? [n] : [],
  );
}

function movedTo<A extends Anchor>(anchor: A, file: string | null, line: number): A {
  const length = Number.parseInt(anchor.print ?? '1', 10);
  return { ...anchor, file, line, endLine: anchor.endLine === null ? null : line + length - 1, changed: false };
}

/** Follows an anchor through edits. Lines that were moved or put back are found by their fingerprint. */
export function follow<A extends Anchor>(anchor: A, edits: Edits): A {
  const { place, touched } = movePlace(anchor, edits);
  const moved = { ...anchor, file: place.file, line: place.line, endLine: place.endLine };
  if (!touched && !anchor.changed) return moved;
  const { print } = anchor;
  if (!print) return { ...moved, changed: true };
  const length = Number.parseInt(print, 10);
  for (const { file, stretches } of edits.values()) {
    for (const stretch of stretches) {
      const texts = stretch.map(({ text }) => text);
      for (const offset of occurrences(print, texts)) {
        const found = stretch.slice(offset, offset + length);
        const line = found[0]?.newLine as number;
        const inPlace = file.path === place.file && line === place.line;
        const telling = found.map(({ text }) => text.trim()).join('').length >= shortestMovableText;
        // Only added lines count: an older twin of the code does not show that this copy survived.
        if (found.some(({ sign }) => sign === '+') && (inPlace || telling)) return movedTo(anchor, file.path, line);
      }
    }
  }
  return { ...moved, changed: true };
}

/** Finds an anchor in a snapshot that it has no history with, as after an import. */
export function reanchor<A extends Anchor>(anchor: A, lines: string[] | undefined): A {
  if (anchor.file === null) return anchor;
  if (anchor.line === null) return { ...anchor, changed: anchor.changed || !lines };
  const found = anchor.print && lines ? occurrences(anchor.print, lines).map((offset) => offset + 1) : [];
  const line = found.includes(anchor.line) ? anchor.line : found.length === 1 ? found[0] : undefined;
  return line === undefined ? { ...anchor, changed: true } : movedTo(anchor, anchor.file, line);
}
