import { gitChange } from '../../change/change.ts';
import { mergedTree } from '../../change/merged-tree.ts';
import type { Scope } from '../../change/select.ts';
import { type Passed, readPassed } from '../../ledger/passed.ts';
import type { Repository } from '../../system/repository.ts';

interface Commit {
  id: string;
  tree: string;
  parents: string[];
}

/** Past this many diffs, a rebased stretch is no longer recognised and needs a round, which is the safe way to fail. */
const mostDiffs = 200;

/** Oldest first. */
async function commitsToPush({ git }: Repository, tip: string, trusted: string[]): Promise<Map<string, Commit>> {
  const input = [tip, ...trusted.map((commit) => `^${commit}`)].join('\n');
  const format = ['--no-commit-header', '--format=%H %T %P'];
  const output = await git.text(['rev-list', '--topo-order', '--reverse', ...format, '--stdin'], {
    input: `${input}\n`,
  });
  const rows = output.split('\n').filter(Boolean);
  return new Map(
    rows.map((row) => row.trim().split(' ')).map(([id = '', tree = '', ...parents]) => [id, { id, tree, parents }]),
  );
}

/** One walk over the commits of a push. A commit is sound if all that it adds to the trusted ones has passed. */
class History {
  private readonly sound = new Set<string>();
  private diffs = 0;
  private readonly repository: Repository;
  private readonly commits: Map<string, Commit>;
  private readonly passed: Passed[];
  private readonly ignore: string[];

  constructor(repository: Repository, commits: Map<string, Commit>, ignore: string[]) {
    this.repository = repository;
    this.commits = commits;
    this.passed = readPassed(repository.stateDir);
    this.ignore = ignore;
  }

  isSound(id: string): boolean {
    return this.sound.has(id) || !this.commits.has(id);
  }

  parentOf(id: string): string {
    return this.commits.get(id)?.parents[0] ?? this.repository.emptyTree;
  }

  /** Where a stretch that ends here may start, nearest first. Past a merge, it could undo the other side unseen. */
  private startsOf({ id, parents }: Commit, most: number): string[] {
    const starts = [this.parentOf(id)];
    if (parents.length > 1) return starts;
    for (let start = starts[0] as string; starts.length < most; starts.push(start)) {
      const commit = this.commits.get(start);
      if (!commit || commit.parents.length > 1) break;
      start = this.parentOf(start);
    }
    return starts;
  }

  private endsRecordedStretch(commit: Commit): boolean {
    return this.passed.some(
      ({ base, tree, head }) =>
        tree === commit.tree &&
        this.isSound(base) &&
        (head === commit.id || this.startsOf(commit, Number.POSITIVE_INFINITY).includes(base)),
    );
  }

  private async isCleanMerge({ parents, tree }: Commit): Promise<boolean> {
    return parents.every((parent) => this.isSound(parent)) && (await mergedTree(this.repository, parents)) === tree;
  }

  /** It has the hunks of a change that passed, or nothing reviewable. */
  private async endsMovedStretch(commit: Commit): Promise<boolean> {
    const lengths = new Set([1, ...this.passed.map(({ commits }) => commits)]);
    const { id, tree } = commit;
    const start = { kind: 'parent' } as const;
    const scope: Scope = { end: 'commit', head: id, branch: null, name: id, start, paths: [], key: id, partial: false };
    for (const [n, base] of this.startsOf(commit, Math.max(...lengths)).entries()) {
      if (!lengths.has(n + 1) || !this.isSound(base) || ++this.diffs > mostDiffs) continue;
      const { snapshot } = await gitChange(this.repository, scope, { base, tree, ignore: this.ignore }, null);
      // A merge that adds nothing to one side may have dropped the other.
      if (snapshot.files.length === 0) return commit.parents.length < 2;
      if (this.passed.some(({ exactKey }) => exactKey === snapshot.exactKey)) return true;
    }
    return false;
  }

  /** Without `thorough` it reads no diff. */
  async walk(thorough: boolean): Promise<void> {
    for (const commit of this.commits.values()) {
      const sound =
        this.isSound(commit.id) ||
        this.endsRecordedStretch(commit) ||
        (await this.isCleanMerge(commit)) ||
        (thorough && (await this.endsMovedStretch(commit)));
      if (sound) this.sound.add(commit.id);
    }
  }
}

/** The newest first-parent ancestor of `tip`, or `tip` itself, up to which everything has passed. It may be the empty tree. */
export async function lastSound(
  repository: Repository,
  tip: string,
  trusted: string[],
  ignore: string[],
): Promise<string> {
  const history = new History(repository, await commitsToPush(repository, tip, trusted), ignore);
  await history.walk(false);
  if (!history.isSound(tip)) await history.walk(true);
  let last = tip;
  while (!history.isSound(last)) last = history.parentOf(last);
  return last;
}
