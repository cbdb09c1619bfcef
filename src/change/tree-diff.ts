import type { ChangedFile } from '../core/diff.ts';
import { UsageError } from '../core/errors.ts';
import { type Git, readBlobs } from '../system/git.ts';
import { isBinary } from './binary.ts';
import { type FileHeader, withHunks } from './hunks.ts';
import type { SkipReason } from './skip.ts';

export interface FileDiff {
  files: ChangedFile[];
  skipped: (FileHeader & { reason: string; isText: boolean })[];
}

export interface DiffOptions {
  /** Pathspecs as a user writes them, from the top of the tree. */
  paths?: string[];
  context?: number;
  /** Says which of these files to skip. Binary files always are. */
  rules?(paths: string[]): SkipReason | Promise<SkipReason>;
}

interface Entry {
  header: FileHeader;
  patches: Buffer[];
}

const limits = { lines: 500_000, megabytes: 48 };
const largestText = limits.megabytes * 2 ** 20;
// A skipped file is opened only to be scanned for keys.
const largestSkipped = 4 * 2 ** 20;
const statuses: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
// What safely fits on a command line.
const mostPathspecs = 500;
const submoduleMode = '160000';

/** Refuses a change that is past the stated limits, before anything is parsed or spent. */
export function checkSize(patches: Buffer[], remedy: string): void {
  let [bytes, lines] = [0, 0];
  for (const patch of patches) {
    bytes += patch.length;
    for (let at = patch.indexOf(10); at >= 0 && lines <= limits.lines; at = patch.indexOf(10, at + 1)) lines += 1;
  }
  if (bytes <= largestText && lines <= limits.lines) return;
  throw new UsageError(
    `The change is over the limit of ${limits.lines} lines or ${limits.megabytes} MB of diff. ${remedy}`,
  );
}

/** Names come from the raw records and text from the patch, paired in order: only the records quote nothing. */
async function rawDiff(git: Git, args: string[], pathspecs: string[]): Promise<Entry[]> {
  const settings = ['--no-literal-pathspecs', '-c', 'diff.suppressBlankEmpty=false', '-c', 'diff.indentHeuristic=true'];
  const format = ['-r', '-l1000', '--ignore-submodules=none', '--raw', '-z', '-p'];
  const output = await git.bytes([...settings, 'diff-tree', ...format, ...args, '--', ...pathspecs]);
  const recordsEnd = output.indexOf('\0\0');
  const fields = recordsEnd < 0 ? [] : output.toString('utf8', 0, recordsEnd).split('\0');
  let at = recordsEnd + 2;
  const nextPatch = (): Buffer => {
    const start = at;
    at = output.indexOf('\ndiff --git ', start) + 1 || output.length;
    return output.subarray(start, at);
  };
  const entries: Entry[] = [];
  const known = (value = ''): string => (/^0+$/.test(value) ? '' : value);
  for (let n = 0; n < fields.length; ) {
    const [oldMode, mode, oldBlob, blob, [letter = ''] = ''] = (fields[n++] as string).slice(1).split(' ');
    const oldPath = fields[n++] as string;
    const path = letter === 'R' ? (fields[n++] as string) : oldPath;
    const sides = { oldMode: known(oldMode), mode: known(mode), oldBlob: known(oldBlob), blob: known(blob) };
    // A change of type is printed as a deletion and an addition.
    const patches = letter === 'T' ? [nextPatch(), nextPatch()] : [nextPatch()];
    entries.push({ header: { path, oldPath, status: statuses[letter] ?? 'modified', ...sides }, patches });
  }
  return entries;
}

const literal = (path: string): string => `:(literal)${path}`;

function withheldByGit({ patches }: Entry): boolean {
  return patches.some((patch) => !patch.includes('\n@@ ') && patch.includes('\nBinary files '));
}

/** Of the files that git calls binary or that hold a NUL, those that are binary, or too large to open and see. */
async function binariesAmong(git: Git, entries: Entry[], largest: (entry: Entry) => number): Promise<Set<Entry>> {
  const isSuspect = (entry: Entry): boolean => withheldByGit(entry) || entry.patches.some((patch) => patch.includes(0));
  const blobOf = ({ header }: Entry): string => header.blob || header.oldBlob;
  const binaries = new Set(entries.filter((entry) => entry.header.mode !== submoduleMode && isSuspect(entry)));
  if (binaries.size === 0) return binaries;
  const input = [...binaries].map((entry) => `${blobOf(entry)}\n`).join('');
  const sizes = (await git.text(['cat-file', '--batch-check=%(objectsize)'], { input })).split('\n').map(Number);
  // In batches, so that a folder of videos is never in memory at once.
  const batches: Entry[][] = [];
  let room = -1;
  for (const [n, entry] of [...binaries].entries()) {
    const size = sizes[n] as number;
    if (size > largest(entry)) continue;
    if (size > room) batches.push([]);
    room = (size > room ? largestText : room) - size;
    batches.at(-1)?.push(entry);
  }
  for (const batch of batches) {
    const blobs = await readBlobs(git, batch.map(blobOf));
    for (const [n, entry] of batch.entries())
      if (blobs[n] && !isBinary(entry.header.path, blobs[n])) binaries.delete(entry);
  }
  return binaries;
}

/** Every file that differs between two trees, either with its hunks or with the reason why it is skipped. */
export async function diffTrees(git: Git, from: string, to: string, options: DiffOptions = {}): Promise<FileDiff> {
  const range = [`-U${options.context ?? 3}`, from, to];
  const again = async (some: Entry[], flags: string[]): Promise<Entry[]> => {
    const redone: Entry[][] = [];
    for (let start = 0; start < some.length; start += mostPathspecs / 2) {
      const paths = new Set(
        some.slice(start, start + mostPathspecs / 2).flatMap(({ header }) => [header.oldPath, header.path]),
      );
      // A file that became a folder matches its own contents as a pathspec.
      redone.push(
        (await rawDiff(git, [...flags, ...range], [...paths].map(literal))).filter(({ header }) =>
          paths.has(header.path),
        ),
      );
    }
    return redone.flat();
  };
  const all = await rawDiff(git, ['-M', ...range], options.paths ?? []);
  const names = [...new Set(all.flatMap(({ header }) => [header.oldPath, header.path]))];
  const reasonFor: SkipReason = (await options.rules?.(names)) ?? (() => undefined);

  // A move into or out of a skipped place is an addition and a deletion, or unread code would pass as a rename.
  const crosses = ({ header }: Entry): boolean => !reasonFor(header.oldPath) !== !reasonFor(header.path);
  const entries = [...all.filter((entry) => !crosses(entry)), ...(await again(all.filter(crosses), ['--no-renames']))];
  const binaries = await binariesAmong(git, entries, ({ header }) =>
    reasonFor(header.path) ? largestSkipped : largestText,
  );
  const skipped: FileDiff['skipped'] = [];
  const text = entries.filter((entry) => {
    const reason = reasonFor(entry.header.path) ?? (binaries.has(entry) ? 'binary' : undefined);
    if (reason) skipped.push({ ...entry.header, reason, isText: !binaries.has(entry) });
    return !reason;
  });
  const readable = [
    ...text.filter((entry) => !withheldByGit(entry)),
    ...(await again(text.filter(withheldByGit), ['-M', '--text'])),
  ];
  checkSize(
    readable.flatMap(({ patches }) => patches),
    'Add generated or vendored files to "ignore", or review a part with -- PATH.',
  );
  const files = readable.map(({ header, patches }) => withHunks(header, patches.map(String)));
  return { files: files.sort((a, b) => (a.path < b.path ? -1 : 1)), skipped };
}

/** Pathspecs for exactly these files, or none where there are too many for a command line. */
export function pathspecsFor(paths: Set<string>): string[] {
  return paths.size > mostPathspecs ? [] : [...paths].map(literal);
}
