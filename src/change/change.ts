import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ChangedFile } from '../core/diff.ts';
import { UsageError } from '../core/errors.ts';
import { once } from '../core/once.ts';
import { hunkIds, outlineOf, type Snapshot } from '../core/review.ts';
import { count, digest } from '../core/text.ts';
import { maskText } from '../secrets/scan.ts';
import type { Repository } from '../system/repository.ts';
import { type Commit, commitsBetween, treeOf } from './revisions.ts';
import type { Scope } from './select.ts';
import { allBut, generatedIn, isWaived, skipRules } from './skip.ts';
import { gitSource, memorySource, type Source } from './source.ts';
import { diffTrees, type FileDiff, pathspecsFor } from './tree-diff.ts';

/** The change under review. Its text is read only when something asks for it. */
export interface Change {
  snapshot: Snapshot;
  source: Source;
  diff(): Promise<FileDiff>;
  commits(): Promise<Commit[]>;
  /** How the files of this change, and `paths`, differ from an earlier tree. Null where that tree is not at hand. */
  since(tree: string, paths: Iterable<string>): Promise<ChangedFile[] | null>;
}

/** Enough to judge an edit by, and little enough to keep later rounds small. */
const editContext = 5;

type Contents = Pick<Snapshot, 'key' | 'exactKey' | 'files' | 'skipped' | 'size'>;

function contentsOf({ files, skipped }: FileDiff): Contents {
  const outlines = files.map(outlineOf);
  const key = digest(hunkIds(outlines).join());
  const signs = { '+': 0, '-': 0, ' ': 0 };
  for (const file of files) for (const hunk of file.hunks) for (const line of hunk.lines) signs[line[0] as '+'] += 1;
  return {
    key,
    exactKey: digest(
      key,
      skipped.flatMap(({ path, blob, mode, reason }) => (isWaived(reason) ? [] : [`${path} ${blob} ${mode}`])).join(),
    ),
    files: outlines,
    skipped: skipped.map(({ path, reason }) => ({ file: path, reason })),
    size: `${count(files.length, 'file')}, +${signs['+']} -${signs['-']}`,
  };
}

function describe(
  { name, start, end, paths, givenBase }: Scope,
  base: string,
  size: string,
  uncommitted: boolean,
): string {
  const what = {
    branch: `${name} against ${start.kind === 'branch' ? (start.branch.name === name ? givenBase : start.branch.name) : ''}`,
    commit: `${name} since ${start.kind === 'commit' ? start.name : ''}`,
    recent: `${name} since ${base}`,
    parent: name,
    unknown: name,
    head: `staged changes on ${name}`,
  }[start.kind];
  const only = paths.length > 0 ? `, only ${paths.join(' ')}` : '';
  const work = end === 'index' ? 'not yet committed' : uncommitted ? 'with uncommitted work' : 'committed work only';
  return `${what}${only} (${size}), ${work}`;
}

/** `known` is the snapshot from last time. What still holds of it is not worked out again. */
export async function gitChange(
  repository: Repository,
  scope: Scope,
  { base, tree, ignore }: { base: string; tree: string; ignore: string[] },
  known: Snapshot | null,
): Promise<Change> {
  const { git, root, emptyTree } = repository;
  const { head, start, paths } = scope;
  // The diff of a new file holds all of it.
  const added = new Map<string, ChangedFile>();
  const addedText = (blob: string): string | undefined =>
    added
      .get(blob)
      ?.hunks[0]?.lines.map((line) => `${line.slice(1)}\n`)
      .join('');
  const diff = once(async () => {
    const found = await diffTrees(git, base, tree, {
      paths,
      rules: async (names) => skipRules(ignore, await generatedIn(repository, base, names)),
    });
    for (const file of found.files) if (file.status === 'added') added.set(file.blob, file);
    return found;
  });
  const commits = once(() => commitsBetween(repository, base, head));
  const historyOf = async (): Promise<Pick<Snapshot, 'commits' | 'goal' | 'uncommitted'>> => {
    const list = await commits();
    const committed = list[0]?.tree ?? (head ? await treeOf(repository, head) : emptyTree);
    return {
      commits: list.map(({ id }) => id),
      goal: await maskText(list.at(-1)?.message.split('\n')[0] ?? ''),
      uncommitted: committed !== tree,
    };
  };
  const filter = digest(JSON.stringify([ignore, paths]));
  const same = known?.base === base && known.tree === tree && known.filter === filter ? known : null;
  const [contents, history] = await Promise.all([
    same ?? diff().then(contentsOf),
    same?.head === head ? same : historyOf(),
  ]);
  const missing =
    contents.files.length + contents.skipped.length === 0 && paths.find((path) => !existsSync(join(root, path)));
  if (missing) throw new UsageError(`${missing} matches no file of the change. Check the path.`);

  const snapshot: Snapshot = {
    ...contents,
    commits: history.commits,
    goal: history.goal,
    uncommitted: history.uncommitted,
    base,
    head,
    tree,
    filter,
    description: describe(
      scope,
      base === emptyTree ? 'its first commit' : base.slice(0, 7),
      contents.size,
      history.uncommitted,
    ),
    committedOnly: scope.end === 'commit',
    givenBase: scope.givenBase,
    narrowed: start.kind === 'commit',
  };
  const edits = new Map<string, Promise<ChangedFile[] | null>>();
  const since = (earlier: string, more: Iterable<string>): Promise<ChangedFile[] | null> => {
    const wanted = new Set([...snapshot.files.map(({ path }) => path), ...more]);
    if (earlier === tree || wanted.size === 0) return Promise.resolve([]);

    const compare = (): Promise<ChangedFile[] | null> =>
      diffTrees(git, earlier, tree, {
        paths: pathspecsFor(wanted),
        context: editContext,
        rules: () => allBut(wanted),
      }).then(
        ({ files, skipped }) => [
          ...files,
          ...skipped.flatMap((file) => (file.reason === 'binary' ? [{ ...file, hunks: [] }] : [])),
        ],
        // The tree is gone, or too far away. Callers then assume that anything may have changed.
        () => null,
      );
    const cacheKey = digest(earlier, [...wanted].sort().join('\0'));
    return edits.set(cacheKey, edits.get(cacheKey) ?? compare()).get(cacheKey) as Promise<ChangedFile[] | null>;
  };
  return { snapshot, source: gitSource(git, addedText), diff, commits, since };
}

/** A patch has no history, so each different one is a review of its own. */
export async function patchChange(text: string, name: string, ignore: string[]): Promise<Change> {
  const { parsePatchFile } = await import('./patch-file.ts');
  const { texts, ...diff } = parsePatchFile(text, name, await skipRules(ignore, new Set()));
  const contents = contentsOf(diff);
  const snapshot: Snapshot = {
    ...contents,
    base: 'old',
    head: null,
    tree: 'new',
    filter: digest(text, ...ignore),
    commits: [],
    goal: '',
    uncommitted: false,
    committedOnly: false,
    narrowed: false,
    description: `the patch in ${name} (${contents.size})`,
  };
  return {
    snapshot,
    source: memorySource(texts),
    diff: async () => diff,
    commits: async () => [],
    since: async () => null,
  };
}
