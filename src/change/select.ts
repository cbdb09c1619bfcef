import { join, relative, resolve, sep } from 'node:path';
import { UsageError } from '../core/errors.ts';
import { readIfPresent } from '../system/files.ts';
import { type Branch, defaultBranch, findBranch, type Repository } from '../system/repository.ts';
import { commitOf, isAncestor } from './revisions.ts';

/** The user's words for a change. With none, it runs from the default branch to the work tree. */
export interface Selection {
  /** A branch, an ancestor of HEAD, or `A..B`. */
  rev?: string;
  /** Takes `rev` as the end of the change even where it is an ancestor of HEAD, as the gate does. */
  committed?: boolean;
  /** Keeps the review under this name instead of a local branch's, as for a pull request. */
  name?: string;
  base?: string;
  commit?: string;
  staged?: boolean;
  diff?: string;
  paths?: string[];
}

export type Start =
  | { kind: 'branch'; branch: Branch }
  | { kind: 'commit'; commit: string; name: string }
  /** The change is on the default branch itself. */
  | { kind: 'recent'; branch: Branch }
  /** No base was named and there is no default branch, which matters only once a base is needed. */
  | { kind: 'unknown' }
  | { kind: 'parent' }
  | { kind: 'head' };

/** Where a change ends, and how to find where it starts. */
export interface Scope {
  end: 'work tree' | 'index' | 'commit';
  head: string | null;
  /** The local branch whose review this is. */
  branch: string | null;
  /** What to call the end. */
  name: string;
  start: Start;
  /** The base that the user named, in a form that later commits do not shift. */
  givenBase?: string;
  /** From the top of the tree. */
  paths: string[];
  /** Tells a review that belongs to no local branch from others. */
  key: string;
  partial: boolean;
}

export function pathFromRoot({ root }: Repository, path: string): string | null {
  const inside = relative(root, resolve(path)).split(sep).join('/');
  return inside === '..' || inside.startsWith('../') ? null : inside;
}

async function startAt(repository: Repository, name: string, own: string | null): Promise<Start> {
  const branch = name === own ? null : findBranch(repository, name);
  return branch ? { kind: 'branch', branch } : { kind: 'commit', commit: await commitOf(repository, name), name };
}

async function committedEnd(
  repository: Repository,
  rev: string,
): Promise<Pick<Scope, 'end' | 'head' | 'branch' | 'name'>> {
  const head = await commitOf(repository, rev);
  const { refs, branch: current } = repository;
  const named = rev === 'HEAD' ? current : rev.replace(/^(refs\/)?heads\//, '');
  const branch = refs.get(`refs/heads/${named}`)?.commit === head ? named : null;
  return { end: 'commit', head, branch, name: branch ?? (head.startsWith(rev) ? head.slice(0, 7) : rev) };
}

/** Splits the positional revision into the end and the start that it stands for. */
async function endsOf(
  repository: Repository,
  { rev, base, committed }: Selection,
): Promise<{ to?: string; from?: string }> {
  if (rev === undefined) return { from: base };
  const [from, to] = rev.split(/\.{2,3}/);
  if (to === undefined) {
    const { head, branch } = repository;
    if (committed || base !== undefined || rev === branch) return { to: rev, from: base };
    const isDefault = findBranch(repository, rev)?.name === (defaultBranch(repository)?.name ?? '');
    const since = isDefault || (head !== null && (await isAncestor(repository, await commitOf(repository, rev), head)));
    return since ? { from: rev } : { to: rev };
  }
  if (base !== undefined) throw new UsageError(`${rev} already names a base. Leave out --base.`);
  return { from: from || 'HEAD', to: to || 'HEAD' };
}

/** HEAD is detached during a rebase, but the work and its findings are still the branch's. */
function branchBeingRebased({ gitDir }: Repository): string | null {
  const names = ['rebase-merge', 'rebase-apply'].map(
    (folder) => readIfPresent(join(gitDir, folder, 'head-name')) ?? '',
  );
  return /^refs\/heads\/(.+)/.exec(names.join(''))?.[1] ?? null;
}

export async function selectScope(repository: Repository, selection: Selection): Promise<Scope> {
  const paths = (selection.paths ?? []).map((path) => {
    const inside = pathFromRoot(repository, path);
    if (inside === null)
      throw new UsageError(`${path} is outside this repository. Give a path inside ${repository.root}.`);
    return inside || '.';
  });
  const { head } = repository;
  const branch = repository.branch ?? branchBeingRebased(repository);
  const here = { head, branch, name: branch ?? 'the detached HEAD' };
  const pathKey = paths.toSorted().join('\0');
  if (selection.commit !== undefined) {
    const commit = await commitOf(repository, selection.commit);
    const end = { end: 'commit', head: commit, branch: null, name: `commit ${commit.slice(0, 7)}` } as const;
    return { ...end, start: { kind: 'parent' }, paths, key: `commit ${commit} ${pathKey}`, partial: true };
  }
  if (selection.staged) {
    return {
      ...here,
      end: 'index',
      start: { kind: 'head' },
      paths,
      key: `staged ${branch} ${head} ${pathKey}`,
      partial: true,
    };
  }

  const { from, to } = await endsOf(repository, selection);
  const end = to === undefined ? { ...here, end: 'work tree' as const } : await committedEnd(repository, to);
  if (selection.name) Object.assign(end, { branch: null, name: selection.name });
  const usual = defaultBranch(repository);
  let start: Start;
  if (from !== undefined) start = await startAt(repository, from, end.branch);
  else if (usual) start = { kind: usual.name === end.branch ? 'recent' : 'branch', branch: usual };
  else start = { kind: 'unknown' };
  const key = `${selection.name ?? end.branch ?? `detached ${end.head}`} ${pathKey}`;
  const givenBase = start.kind === 'commit' ? start.commit : from;
  return { ...end, start, givenBase, paths, key, partial: paths.length > 0 };
}
