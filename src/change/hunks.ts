import parseDiff from 'parse-diff';
import type { ChangedFile, Hunk } from '../core/diff.ts';
import { digest } from '../core/text.ts';

export type FileHeader = Omit<ChangedFile, 'hunks'>;

type Chunk = Omit<parseDiff.Chunk, 'changes'> & { lines: string[] };

/** parse-diff misreads awkward names, so it is never shown the file's header. */
function chunksOf(patch: string): Chunk[] {
  const start = patch.search(/(?<=^|\n)@@ /);
  if (start < 0) return [];
  // A new file, the bulk of most large changes, is one hunk that needs no parsing.
  const [content, length] = /^@@ -0,0 \+1,(\d+) @@\n/.exec(patch.slice(start, start + 40)) ?? [];
  const lines = content
    ? patch
        .slice(start + content.length)
        .replace(/\n$/, '')
        .split('\n')
    : [];
  if (content && lines.length === Number(length))
    return [{ content, oldStart: 0, oldLines: 0, newStart: 1, newLines: lines.length, lines }];
  const chunks = parseDiff(patch.slice(start))[0]?.chunks ?? [];
  return chunks.map(({ changes, ...chunk }) => ({ ...chunk, lines: changes.map((change) => change.content) }));
}

export function withHunks(header: FileHeader, patches: string[]): ChangedFile {
  const chunks = patches.flatMap(chunksOf);
  const identity = [header.path, header.oldPath, header.oldMode, header.mode];
  const seen = new Map<string, number>();
  const hunks = chunks.map((chunk): Hunk => {
    const { lines } = chunk;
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
