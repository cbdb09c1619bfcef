import parseDiff from 'parse-diff';
import type { ChangedFile, Hunk } from '../core/diff.ts';
import { digest } from '../core/text.ts';

export type FileHeader = Omit<ChangedFile, 'hunks'>;

/** One file's patch as hunks. parse-diff misreads awkward names, so it is never shown the header. */
export function withHunks(header: FileHeader, patches: string[]): ChangedFile {
  const chunks = patches.flatMap((patch) => {
    const start = patch.search(/(?<=^|\n)@@ /);
    return start < 0 ? [] : (parseDiff(patch.slice(start))[0]?.chunks ?? []);
  });
  const identity = [header.path, header.oldPath, header.oldMode, header.mode];
  const seen = new Map<string, number>();
  const hunks = chunks.map((chunk): Hunk => {
    const lines = chunk.changes.map(({ content }) => content);
    const text = lines.join('\n');
    // Bytes that are not UTF-8 all decode alike, so the blob has to tell such hunks apart.
    const id = digest(...identity, text, text.includes('\ufffd') ? header.blob : '');
    const twins = seen.get(id) ?? 0;
    seen.set(id, twins + 1);
    return {
      id: twins === 0 ? id : `${id}-${twins}`,
      oldStart: chunk.oldStart + (chunk.oldLines === 0 ? 1 : 0),
      newStart: chunk.newStart + (chunk.newLines === 0 ? 1 : 0),
      heading: chunk.content.slice(chunk.content.indexOf('@@', 2) + 2).trim(),
      lines: lines.filter((line) => !line.startsWith('\\')).map((line) => line || ' '),
    };
  });
  const headerOnly: Hunk = { id: digest(...identity), oldStart: 1, newStart: 1, heading: '', lines: [] };
  return { ...header, hunks: hunks.length > 0 ? hunks : [headerOnly] };
}
