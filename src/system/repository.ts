import { join } from 'node:path';
import { UsageError } from '../core/errors.ts';
import { complaintOf, type Git, gitAt, runGit, splitNul } from './git.ts';

export interface Ref {
  commit: string;
  /** Full ref names, or empty. */
  upstream: string;
  symref: string;
}

/** A repository as it stood when the command started. */
export interface Repository {
  root: string;
  gitDir: string;
  commonDir: string;
  /** This tool's folder, shared by linked worktrees. */
  stateDir: string;
  indexFile: string;
  shallow: boolean;
  objectFormat: string;
  emptyTree: string;
  /** Null before the first commit. */
  head: string | null;
  /** Null on a detached HEAD. */
  branch: string | null;
  /** Local and remote branches by full name. */
  refs: Map<string, Ref>;
  /** git config, with section and key in lower case. */
  config: Map<string, string>;
  git: Git;
}

const emptyTrees: Record<string, string> = {
  sha1: '4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  sha256: '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321',
};

/** The repository around `cwd`, or git's reason why there is none. */
async function discover(cwd: string): Promise<Repository | string> {
  // Only these first calls see the caller's GIT_DIR and GIT_INDEX_FILE, which a hook needs.
  const options = { cwd, env: { ...process.env, GIT_LITERAL_PATHSPECS: undefined, LC_ALL: 'C' } };
  const questions = ['--show-toplevel', '--git-dir', '--git-common-dir', '--git-path', 'index'];
  const [places, refList, configList] = await Promise.all([
    runGit(
      [
        'rev-parse',
        '--path-format=absolute',
        ...questions,
        '--is-shallow-repository',
        '--show-object-format',
        '-q',
        '--verify',
        'HEAD',
      ],
      options,
    ),
    runGit(
      ['for-each-ref', '--format=%(refname) %(objectname) %(upstream) %(symref) %(HEAD)', 'refs/heads', 'refs/remotes'],
      options,
    ),
    runGit(['config', '--list', '-z'], options),
  ]);
  const [root = '', gitDir = '', commonDir = '', indexFile = '', shallow, objectFormat, head] = places.stdout
    .toString()
    .split('\n');
  if (!objectFormat) return complaintOf(places);

  const git = gitAt(gitDir, root);
  const refs = new Map<string, Ref>();
  let current = head ? null : await git.ask(['symbolic-ref', 'HEAD']);
  for (const line of refList.stdout.toString().split('\n').filter(Boolean)) {
    const [name = '', commit = '', upstream = '', symref = '', mark] = line.split(' ');
    refs.set(name, { commit, upstream, symref });
    if (mark === '*') current = name;
  }
  const config = new Map(
    splitNul(configList.stdout.toString()).map((entry) => {
      const [key = '', ...value] = entry.split('\n');
      return [key, value.join('\n')];
    }),
  );
  return {
    root,
    gitDir,
    commonDir,
    stateDir: join(commonDir, 'cross-review'),
    indexFile,
    shallow: shallow === 'true',
    objectFormat,
    emptyTree: emptyTrees[objectFormat] as string,
    head: head || null,
    branch: current?.replace('refs/heads/', '') ?? null,
    refs,
    config,
    git,
  };
}

export async function findRepository(cwd: string = process.cwd()): Promise<Repository | null> {
  const found = await discover(cwd);
  return typeof found === 'string' ? null : found;
}

export async function openRepository(cwd: string = process.cwd()): Promise<Repository> {
  const found = await discover(cwd);
  if (typeof found !== 'string') return found;
  throw new UsageError(`git says: ${found}. Run this in a git work tree, or review a patch with --diff FILE.`);
}

export interface Branch {
  /** Without `refs/heads/` or the remote's name. */
  name: string;
  /** The local tip if there is one, then the tip that it tracks. Empty before the first commit. */
  tips: string[];
}

/** A local or remote branch, by any name that git would take for it. */
export function findBranch({ refs }: Repository, name: string): Branch | null {
  const local = refs.get(`refs/heads/${name.replace(/^(refs\/)?heads\//, '')}`);
  if (local) {
    const upstream = refs.get(local.upstream);
    return {
      name: name.replace(/^(refs\/)?heads\//, ''),
      tips: upstream ? [local.commit, upstream.commit] : [local.commit],
    };
  }
  const remote = [name, `refs/remotes/${name}`, `refs/remotes/origin/${name}`].find((ref) => refs.has(ref));
  if (!remote) return null;
  const { commit, symref } = refs.get(remote) as Ref;
  return { name: (symref || remote).replace(/^refs\/remotes\/[^/]+\//, ''), tips: [commit] };
}

/** What `origin/HEAD` names, else the first usual name that exists, else the only branch there is. */
export function defaultBranch(repository: Repository): Branch | null {
  const { refs, config, branch } = repository;
  const remoteHead = refs.get('refs/remotes/origin/HEAD')?.symref.replace('refs/remotes/origin/', '');
  // With a remote, a lone branch may be all that was cloned.
  const only = refs.size === 1 ? [...refs.keys()][0] : undefined;
  for (const name of [remoteHead, config.get('init.defaultbranch'), 'main', 'master', 'trunk', 'develop', only]) {
    const found = name && findBranch(repository, name);
    if (found) return found;
  }
  return branch !== null && refs.size === 0 ? { name: branch, tips: [] } : null;
}
