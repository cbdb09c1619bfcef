import { sharedDecisions } from '../change/skip.ts';
import { UsageError } from '../core/errors.ts';
import type { Report } from '../core/report.ts';
import { connect, explainError } from '../github/api.ts';
import { fetchPull, type Pull, readPull } from '../github/pull.ts';
import { findSite } from '../github/site.ts';
import { decode } from '../system/files.ts';
import { readBlobs } from '../system/git.ts';
import { openRepository } from '../system/repository.ts';
import type { Request } from './session/target.ts';

export interface PullRequest {
  /** Chooses its change and its review, for any workflow. */
  selection: Required<Pick<Request, 'rev' | 'base' | 'name' | 'committed'>>;
  /** Takes in the decisions that are committed at its head. */
  importDecisions(config: string | undefined): Promise<void>;
  /** A failure is said and never thrown: the verdict does not depend on it. */
  comment(report: Report): Promise<void>;
}

function checkHead({ name, head }: Pull, expected: string | undefined): void {
  if (expected === undefined) return;
  if (!/^[0-9a-f]{7,64}$/i.test(expected)) {
    throw new UsageError(`With --pr, a revision must be the commit id that you expect at its head, not "${expected}".`);
  }
  if (!head.startsWith(expected.toLowerCase())) {
    throw new UsageError(`The head of ${name} is ${head.slice(0, 7)}, not ${expected.slice(0, 7)}. Review that one.`);
  }
}

/** Fetches a pull request. The work tree, the index and local branches stay as they are. */
export async function openPullRequest(
  number: number,
  expectedHead: string | undefined,
  say: (text: string) => void,
): Promise<PullRequest> {
  const repository = await openRepository();
  const site = await findSite(repository);
  const pull = await readPull({ site, api: connect(site, say), number });
  checkHead(pull, expectedHead);
  const selection = { rev: pull.head, base: await fetchPull(repository, pull), name: pull.name, committed: true };
  return {
    selection,
    async importDecisions(config): Promise<void> {
      const [bytes] = await readBlobs(repository.git, [`${pull.head}:${sharedDecisions}`]);
      if (!bytes) return;
      const { importReview } = await import('./transfer.ts');
      for (const line of await importReview({ ...selection, config }, sharedDecisions, decode(bytes))) say(line);
    },
    async comment(report): Promise<void> {
      if (!site.token) return say('Nothing was posted: set GITHUB_TOKEN or run gh auth login.');
      const { postReport } = await import('../github/comments.ts');
      const failed = (error: unknown): string =>
        `Posting stopped: ${error instanceof UsageError ? error.message : explainError(error, site, 'pull-requests: write')}`;
      say(await postReport(pull, report).catch(failed));
    },
  };
}
