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

const distinctiveText = 12;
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

interface Landing {
  file: string;
  line: number;
  text: string;
}

/** Where the edits added lines that `search` picks. An older twin of the code would not show that this copy survived. */
function landings(edits: Edits, length: number, search: (lines: string[]) => number[]): Landing[] {
  return [...edits.values()].flatMap(({ file, stretches }) =>
    stretches.flatMap((stretch) =>
      search(stretch.map(({ text }) => text)).flatMap((offset) => {
        const found = stretch.slice(offset, offset + length);
        const text = found.map((line) => line.text.trim()).join('');
        return found.some(({ sign }) => sign === '+')
          ? [{ file: file.path, line: found[0]?.newLine as number, text }]
          : [];
      }),
    ),
  );
}

/** A brace turns up anywhere and proves no move. A short statement does if it turns up once. */
function telling(found: Landing[], text: string = found[0]?.text ?? ''): Landing | undefined {
  const isStatement = text.replace(/[^\w\x80-\uffff]/g, '').length >= 3;
  return text.length >= distinctiveText || (isStatement && found.length === 1) ? found[0] : undefined;
}

/** Follows an anchor through edits. Lines that were moved or put back are found by their fingerprint. */
export function follow<A extends Anchor & { quote?: string }>(anchor: A, edits: Edits): A {
  const { place, touched } = movePlace(anchor, edits);
  const moved = { ...anchor, file: place.file, line: place.line, endLine: place.endLine };
  if (!touched && !anchor.changed) return moved;
  const { print } = anchor;
  const same = print ? landings(edits, Number.parseInt(print, 10), (lines) => occurrences(print, lines)) : [];
  const found = same.find(({ file, line }) => file === place.file && line === place.line) ?? telling(same);
  if (found) return movedTo(anchor, found.file, found.line);

  // Code that left a deleted file and was edited on the way may still hold the quote.
  const quote = anchor.quote?.trim().split('\n')[0]?.trim();
  const orphaned = quote && edits.get(anchor.file ?? '')?.file.status === 'deleted';
  const quoted =
    orphaned &&
    telling(
      landings(edits, 1, (lines) => lines.flatMap((text, n) => (text.includes(quote) ? [n] : []))),
      quote,
    );
  return { ...(quoted ? movedTo(anchor, quoted.file, quoted.line) : moved), changed: true };
}

/** Finds an anchor in a snapshot that it has no history with, as after an import. */
export function reanchor<A extends Anchor>(anchor: A, lines: string[] | undefined): A {
  if (anchor.file === null) return anchor;
  if (anchor.line === null) return { ...anchor, changed: anchor.changed || !lines };
  const found = anchor.print && lines ? occurrences(anchor.print, lines).map((offset) => offset + 1) : [];
  const line = found.includes(anchor.line) ? anchor.line : found.length === 1 ? found[0] : undefined;
  return line === undefined ? { ...anchor, changed: true } : movedTo(anchor, anchor.file, line);
}
