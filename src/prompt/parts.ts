import type { DeltaFile } from '../core/coverage.ts';
import { type ChangedFile, type Hunk, type NumberedLine, numberedLines } from '../core/diff.ts';
import { digest } from '../core/text.ts';

/** The smallest thing that is sent and counted as read: a hunk, a slice of a long one, or a question. */
export interface Part {
  id: string;
  path: string;
  /** The line that names the file. A question has none. */
  heading: string;
  text: string;
  bytes: number;
  /** The lines that it shows, on the new side. */
  from: number;
  to: number;
}

/** Parts that must all be read before these hunks are covered. */
export interface Unit {
  parts: Part[];
  covers: string[];
}

// Fixed rather than fitted to the panel, so that a round can be taken up again with other lanes.
const partCharacters = 4000;
const modeNames: Record<string, string> = { '120000': 'symbolic link', '160000': 'submodule' };

export function quotePath(path: string): string {
  const quoted = JSON.stringify(path);
  return quoted.length === path.length + 2 && path.trim() === path ? path : quoted;
}

function headingOf({ path, oldPath, status, oldMode, mode }: ChangedFile, since: DeltaFile['since']): string {
  const facts = [
    since === 'last round' && 'edits since the last round',
    status === 'renamed' ? `renamed from ${quotePath(oldPath)}` : status !== 'modified' && status,
    modeNames[mode],
    oldMode && mode && oldMode !== mode && `mode ${oldMode} to ${mode}`,
  ].filter(Boolean);
  return `## ${quotePath(path)}${facts.length > 0 ? ` (${facts.join(', ')})` : ''}`;
}

/** `12+code` is added, `12 code` is unchanged, and `-code` is removed and so has no number. */
export function showLine({ sign, newLine, text }: Pick<NumberedLine, 'sign' | 'newLine' | 'text'>): string {
  return sign === '-' ? `-${text}\n` : `${newLine}${sign}${text}\n`;
}

export function makePart(fields: Omit<Part, 'bytes'>): Part {
  return { ...fields, bytes: Buffer.byteLength(fields.text) };
}

/** A line too long for one part goes on in the next under the same number, never inside a surrogate pair. */
function slicesOf(text: string): string[] {
  return text.length <= partCharacters
    ? [text]
    : (text.match(new RegExp(`[^]{1,${partCharacters}}`, 'gu')) as string[]);
}

function partsOf(hunk: Hunk, path: string, heading: string): Part[] {
  const parts: Part[] = [];
  let [text, from, to] = [hunk.lines.length > 0 ? `@@ ${hunk.heading}\n` : '', hunk.newStart, hunk.newStart];
  const close = (): void => {
    parts.push(makePart({ id: digest(hunk.id, heading, `${parts.length}`), path, heading, text, from, to }));
    [text, from] = ['', to];
  };
  let size = 0;
  for (const line of numberedLines(hunk)) {
    for (const slice of slicesOf(line.text)) {
      // Counted without the numbers, so that a hunk is cut in the same places wherever it moves.
      if (size >= partCharacters) {
        close();
        size = 0;
      }
      text += showLine({ sign: line.sign, newLine: line.newLine, text: slice });
      size += slice.length + 8;
      to = line.newLine;
    }
  }
  close();
  return parts;
}

export function unitsOf({ file, since, covers }: DeltaFile): Unit[] {
  const heading = headingOf(file, since);
  const units = file.hunks.map((hunk) => ({ parts: partsOf(hunk, file.path, heading), covers: [hunk.id] }));
  return since === 'base' ? units : [{ parts: units.flatMap(({ parts }) => parts), covers }];
}
