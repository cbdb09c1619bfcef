import type { ChangedFile, Hunk } from './diff.ts';
import {
  type Coverage,
  type CurrentReview,
  type FileOutline,
  hunkIds,
  roundOnSnapshot,
  type Snapshot,
} from './review.ts';
import type { Place } from './vote.ts';

/** Something that lanes have yet to read. */
export interface DeltaFile {
  /** With only the hunks to send. */
  file: ChangedFile;
  /** What the hunks are a diff from. */
  since: 'base' | 'last round';
  /** For a diff since the last round: the hunks of the change that reading all of it covers. */
  covers: string[];
}

// Old coverage is only of use to an undo, so it is not kept for ever.
const roundsRemembered = 20;

function overlaps([, start, length]: FileOutline['hunks'][number], line: number, endLine: number): boolean {
  return line < start + Math.max(1, length) && endLine >= start;
}

/** The hunks that a place falls in. A place that names only a file falls in all of them. */
export function hunksAt(files: FileOutline[], { file, line, endLine }: Place): FileOutline['hunks'] {
  const hunks = files.filter(({ path }) => path === file).flatMap((outline) => outline.hunks);
  return line === null ? hunks : hunks.filter((hunk) => overlaps(hunk, line, endLine ?? line));
}

/**
 * What is not yet covered, and what was taken out since the baseline.
 * `edits` is the diff from the baseline's tree, or nothing where that tree is gone.
 */
export function deltaOf(
  files: ChangedFile[],
  snapshot: Snapshot,
  coverage: Coverage,
  edits: ChangedFile[],
): DeltaFile[] {
  if (coverage.changes.includes(snapshot.key) || files.length === 0) return [];
  const current = new Set(hunkIds(snapshot.files));
  const skipped = new Set(snapshot.skipped.map(({ file }) => file));
  const baseline = new Map(coverage.baseline?.files.map((outline) => [outline.path, outline]));
  const pending = new Map(
    edits.filter((edit) => baseline.has(edit.oldPath) && !skipped.has(edit.path)).map((edit) => [edit.path, edit]),
  );
  const goneFrom = (edit: ChangedFile): FileOutline['hunks'] =>
    baseline.get(edit.oldPath)?.hunks.filter(([id]) => !current.has(id)) ?? [];

  const delta = files.flatMap((file): DeltaFile[] => {
    const hunks = file.hunks.filter(({ id }) => !Object.hasOwn(coverage.hunks, id));
    const edit = pending.get(file.path);
    // From one base, the old change and the edits since add up to the new change. From another they do not.
    const narrows = edit?.oldBlob && edit.blob && baseline.get(edit.oldPath)?.oldBlob === file.oldBlob;
    if (narrows || file.status === 'deleted') pending.delete(file.path);
    if (!narrows) return hunks.length > 0 ? [{ file: { ...file, hunks }, since: 'base', covers: [] }] : [];
    return hunks.length + goneFrom(edit).length > 0
      ? [{ file: edit, since: 'last round', covers: hunks.map(({ id }) => id) }]
      : [];
  });
  const takenOut = [...pending.values()].flatMap((edit): DeltaFile[] => {
    const gone = goneFrom(edit);
    const undoes = ({ oldStart, lines }: Hunk): boolean =>
      gone.some(
        (hunk) => edit.status !== 'modified' || hunk[2] === 0 || overlaps(hunk, oldStart, oldStart + lines.length),
      );
    const hunks = edit.hunks.filter(undoes);
    return hunks.length > 0 ? [{ file: { ...edit, hunks }, since: 'last round', covers: [] }] : [];
  });
  return [...delta, ...takenOut];
}

export function withHunksCovered(coverage: Coverage, ids: string[], round: number): Coverage {
  const hunks = Object.fromEntries(
    Object.entries(coverage.hunks).filter(([, last]) => last > round - roundsRemembered),
  );
  for (const id of ids) hunks[id] = round;
  return { ...coverage, hunks };
}

export function withChangeCovered(coverage: Coverage, { key, tree, head, files }: Snapshot, round: number): Coverage {
  const changes = [...coverage.changes.filter((other) => other !== key), key].slice(-roundsRemembered);
  return { ...withHunksCovered(coverage, hunkIds(files), round), changes, baseline: { tree, head, files } };
}

export function countCovered({ snapshot, coverage }: CurrentReview): { hunks: number; covered: number } {
  const ids = hunkIds(snapshot.files);
  return { hunks: ids.length, covered: ids.filter((id) => Object.hasOwn(coverage.hunks, id)).length };
}

/** A quorum has read everything, and no lane that may yet object is still at work. */
export function isComplete(review: CurrentReview): boolean {
  const { snapshot, coverage } = review;
  return (
    snapshot.files.length === 0 ||
    (coverage.changes.includes(snapshot.key) && roundOnSnapshot(review)?.state !== 'running')
  );
}
