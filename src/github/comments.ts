import type { Report, ReportedFinding } from '../core/report.ts';
import { count } from '../core/text.ts';
import { statusOfError } from './api.ts';
import { findingBody, readMemo, summaryBody, summaryMarker } from './bodies.ts';
import { matchComments, type Posted, type Spot, spotIn } from './placement.ts';
import { type Pull, readPull } from './pull.ts';

/** Of new comments, and of edits, in a round. GitHub allows 80 writes a minute and 500 an hour. */
const mostComments = 50;

interface Summary {
  id: number | bigint;
  body?: string;
}

function routeOf({ site: { owner, repo } }: Pull): { owner: string; repo: string } {
  return { owner, repo };
}

function pullRoute(pull: Pull): { owner: string; repo: string; pull_number: number } {
  return { ...routeOf(pull), pull_number: pull.number };
}

/** Asked through GraphQL, since `GET /user` refuses a workflow's or an app's token. */
async function ownLogin({ api }: Pull): Promise<string> {
  return (await api.graphql<{ viewer: { login: string } }>('query { viewer { login } }')).viewer.login;
}

async function readOwn(pull: Pull): Promise<{ summaries: Summary[]; posted: Posted[] }> {
  const { api, number } = pull;
  const general = await api.paginate('GET /repos/{owner}/{repo}/issues/{issue_number}/comments', {
    ...routeOf(pull),
    issue_number: number,
    per_page: 100,
  });
  const inline = await api.paginate('GET /repos/{owner}/{repo}/pulls/{pull_number}/comments', {
    ...pullRoute(pull),
    per_page: 100,
  });
  const summaries = general.filter(({ body }) => body?.startsWith(summaryMarker));
  const posted = inline.flatMap(({ id, body, path, line, start_line, original_line, user }) => {
    const memo = readMemo(body);
    // An outdated comment has only the line that it was made on.
    return memo ? [{ id, body, path, line: start_line ?? line ?? original_line ?? null, memo, user }] : [];
  });
  // Anyone can write a marker, so the author decides. Asking who we are is spaced like a write.
  const login = summaries.length + posted.length > 0 ? await ownLogin(pull) : undefined;
  const isOurs = ({ user }: { user: { login: string } | null }): boolean => user?.login === login;
  return { summaries: summaries.filter(isOurs), posted: posted.filter(isOurs) };
}

async function postSummary(pull: Pull, [first, ...twins]: Summary[], body: string): Promise<void> {
  const { api } = pull;
  const issue = { ...routeOf(pull), issue_number: pull.number };
  if (!first) await api.request('POST /repos/{owner}/{repo}/issues/{issue_number}/comments', { ...issue, body });
  else if (first.body !== body) {
    await api.request('PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}', {
      ...routeOf(pull),
      comment_id: first.id,
      body,
    });
  }
  // Two first rounds at once leave two.
  for (const { id } of twins) {
    await api.request('DELETE /repos/{owner}/{repo}/issues/comments/{comment_id}', {
      ...routeOf(pull),
      comment_id: id,
    });
  }
}

/** One review, so one notification. Returns how many of the comments GitHub took. */
async function postReview(pull: Pull, comments: (Spot & { body: string })[]): Promise<number> {
  if (comments.length === 0) return 0;
  try {
    await pull.api.request('POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews', {
      ...pullRoute(pull),
      commit_id: pull.head,
      event: 'COMMENT',
      comments,
      body: `cross-review: ${count(comments.length, 'new finding')}. Its summary comment has the verdict.`,
    });
    return comments.length;
  } catch (error) {
    if (statusOfError(error) !== 422) throw error;
    if (comments.length === 1) return 0;
    // One line that GitHub cannot place fails them all, and it does not say which.
    const half = Math.ceil(comments.length / 2);
    return (await postReview(pull, comments.slice(0, half))) + (await postReview(pull, comments.slice(half)));
  }
}

async function postNew(pull: Pull, findings: ReportedFinding[]): Promise<number> {
  if (findings.length === 0) return 0;
  // GitHub's own diff says which lines take a comment. A large file has no patch.
  const files = await pull.api.paginate('GET /repos/{owner}/{repo}/pulls/{pull_number}/files', {
    ...pullRoute(pull),
    per_page: 100,
  });
  const patches = new Map(files.map(({ filename, patch }) => [filename, patch]));
  const comments = findings.flatMap((finding) => {
    const spot = spotIn(patches.get(finding.file ?? '') ?? '', finding);
    return spot ? [{ ...spot, body: findingBody(finding) }] : [];
  });
  return postReview(pull, comments.slice(0, mostComments));
}

/** Brings the pull request's comments up to the report, and says what it did. The comments are the only record. */
export async function postReport(pull: Pull, report: Report): Promise<string> {
  const { head } = await readPull(pull);
  if (head !== pull.head) return `Nothing was posted: ${pull.name} has moved on to ${head.slice(0, 7)}. Run it again.`;
  const { summaries, posted } = await readOwn(pull);
  await postSummary(pull, summaries, summaryBody(report, head));

  const matches = matchComments(report.findings, posted);
  const fresh = report.findings.filter(
    (each) => each.status === 'open' && each.severity !== 'P3' && !matches.has(each),
  );
  const added = await postNew(pull, fresh);
  const edits = [...matches]
    .map(([finding, { id, body }]) => ({ id, before: body, body: findingBody(finding) }))
    .filter(({ before, body }) => before !== body)
    .slice(0, mostComments);
  for (const { id, body } of edits) {
    await pull.api.request('PATCH /repos/{owner}/{repo}/pulls/comments/{comment_id}', {
      ...routeOf(pull),
      comment_id: id,
      body,
    });
  }
  const unplaced = fresh.length > added ? `; ${count(fresh.length - added, 'finding')} in the summary only` : '';
  return `Posted to ${pull.name}: the summary, ${count(added, 'new comment')}, ${edits.length} updated${unplaced}.`;
}
