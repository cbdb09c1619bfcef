import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { marker, maskText } from '../secrets/scan.ts';
import { readBlobs } from '../system/git.ts';
import type { Repository } from '../system/repository.ts';
import { applyHunks } from './hunks.ts';
import { BadPatch, type Edit, type FilePatch, Guarded, type WrittenHunk } from './patch.ts';
import { pathResolver, stepsTo } from './paths.ts';
import { diffOf, listTree, modes, treeWith } from './trees.ts';

/** A model's diff, applied to a snapshot in git's object store and nowhere else yet. */
export interface Patch {
  from: string;
  tree: string;
  edits: Edit[];
  /** Exact, for `git apply`. */
  diff: string;
  /** With keys masked, for showing. */
  shown: string;
}

/** One entry a file, with each path made real and each side as the tree has it. */
function settle(written: FilePatch[], resolve: (path: string) => string, known: Map<string, string>): FilePatch[] {
  const files = new Map<string, FilePatch>();
  for (const file of written) {
    let [from, to] = [file.from, file.to].map((path) => path && resolve(path)) as [string | null, string | null];
    if (from && to && !known.has(from)) {
      // "x.orig" on the old side, or a new file with its own name there.
      if (known.has(to)) from = to;
      else if (file.hunks.length > 0 && file.hunks.every(({ lines }) => !lines.some((line) => /^(-| .)/.test(line))))
        from = null;
    }
    if (from && !known.has(from)) throw new BadPatch(`${from} does not exist`);
    if (to && to !== from && known.has(to)) throw new BadPatch(`${to} exists already, so it cannot be created`);
    const key = `${from}\0${to}`;
    const earlier = files.get(key);
    files.set(key, { from, to, mode: file.mode ?? earlier?.mode, hunks: [...(earlier?.hunks ?? []), ...file.hunks] });
  }
  return [...files.values()];
}

/** In a new file, a blank line that lacks its plus is still a line. */
function asAdditions(hunk: WrittenHunk): WrittenHunk {
  return { lines: hunk.lines.map((line) => (line === ' ' ? '+' : line)) };
}

async function editsOf({ from, to, mode, hunks }: FilePatch, blob: Buffer | null, oldMode?: string): Promise<Edit[]> {
  const path = (from ?? to) as string;
  if ([mode, oldMode].some((each) => each === modes.link || each === modes.submodule)) {
    throw new Guarded(`touches ${path}, a symbolic link or submodule, which may lead outside the repository`);
  }
  if (blob && (!isUtf8(blob) || blob.includes(0))) throw new Guarded(`touches ${path}, which is not UTF-8 text`);
  if (hunks.some(({ lines }) => lines.some((line) => line[0] === '+' && line.includes(marker)))) {
    throw new BadPatch(`it would write ${marker} to ${path} in place of a real key; leave that line or remove the key`);
  }
  const before = blob?.toString() ?? null;
  const after = applyHunks(path, before ?? '', from ? hunks : hunks.map(asAdditions), await maskText(before ?? ''));
  // git would call the file binary, and the guards read no binary file.
  if (after.includes('\0')) throw new BadPatch(`it would write a NUL byte to ${path}`);
  const gone = { path, before, after: null };
  if (to === null) {
    if (hunks.length > 0 && after.trim()) throw new BadPatch(`it deletes ${path} but lists only some of its lines`);
    return [gone];
  }
  const wanted = mode ? (mode.endsWith('755') ? modes.executable : modes.file) : (oldMode ?? modes.file);
  if (to !== from) return [...(from ? [gone] : []), { path: to, before: null, after, mode: wanted }];
  return wanted === oldMode
    ? after === before
      ? []
      : [{ path, before, after }]
    : [{ path, before, after, mode: wanted }];
}

/** No review would read such a file, and one that is there already may be the user's only copy. */
async function refuseUnseen({ git, root }: Repository, created: string[]): Promise<void> {
  const input = created.map((path) => `./${path}\0`).join('');
  const ignored = input && (await git.ask(['--no-literal-pathspecs', 'check-ignore', '-z', '--stdin'], { input }));
  if (ignored) throw new Guarded(`writes ${ignored.slice(2).split('\0')[0]}, which git ignores`);
  const present = created.find((path) => existsSync(join(root, path)));
  if (present) throw new BadPatch(`${present} exists already, so it cannot be created`);
}

/** `workspace` is where the model read the code. Throws `BadPatch` or `Guarded`. */
export async function buildPatch(
  repository: Repository,
  from: string,
  written: FilePatch[],
  workspace: string | null,
): Promise<Patch> {
  const { git, root } = repository;
  const known = await listTree(git, from);
  const files = settle(written, pathResolver(root, workspace, new Set(known.keys())), known);
  const edits: Edit[] = [];
  for (const file of files) {
    const [blob = null] = file.from ? await readBlobs(git, [`${from}:${file.from}`]) : [];
    edits.push(...(await editsOf(file, blob, known.get(file.from ?? ''))));
  }
  if (edits.length === 0) throw new BadPatch('it changes nothing');
  const twice = edits.find((edit) => edits.some((other) => other !== edit && stepsTo(other.path).includes(edit.path)));
  if (twice) throw new BadPatch(`it does two different things to ${twice.path}`);
  await refuseUnseen(
    repository,
    edits.flatMap(({ path, before }) => (before === null ? [path] : [])),
  );

  const side = async (name: 'before' | 'after', view: (text: string) => Promise<string> | string): Promise<string> => {
    const entries = edits.map(async ({ path, mode, [name]: text }) => ({
      path,
      text: text === null ? null : await view(text),
      mode: (name === 'after' && mode) || (known.get(path) ?? modes.file),
    }));
    return treeWith(git, from, await Promise.all(entries));
  };
  // Whole files are masked, since a hunk may hold too little of a key to recognise it.
  const [tree, ...shown] = await Promise.all([
    side('after', String),
    side('before', maskText),
    side('after', maskText),
  ]);
  return { from, tree, edits, diff: await diffOf(git, from, tree), shown: await diffOf(git, ...shown) };
}
