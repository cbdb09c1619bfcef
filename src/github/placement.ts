// Which comment belongs to which finding, and where a new one can go.
import { groupVotes } from '../core/matching/index.ts';
import type { ReportedFinding } from '../core/report.ts';
import type { Vote } from '../core/vote.ts';
import type { Memo } from './bodies.ts';

/** An inline comment of ours. */
export interface Posted {
  id: number | bigint;
  body: string;
  path: string;
  line: number | null;
  memo: Memo;
}

export interface Spot {
  path: string;
  line: number;
  side: 'RIGHT';
  start_line?: number;
  start_side?: 'RIGHT';
}

function voteOf({ memo, path, line }: Posted): Vote {
  const place = { file: path, line, endLine: line };
  return { ...memo, ...place, severity: 'P2', fix: '', lane: '', model: '', index: 0, round: -1 };
}

/** Each finding's comment: by id, or else as the same defect in other words. A comment serves one finding. */
export function matchComments(findings: ReportedFinding[], posted: Posted[]): Map<ReportedFinding, Posted> {
  const byId = new Map(posted.map((comment) => [comment.memo.id, comment]));
  const matches = new Map<ReportedFinding, Posted>();
  const strangers = new Map<Vote, ReportedFinding>();
  for (const finding of findings) {
    const comment = byId.get(finding.id);
    if (comment) matches.set(finding, comment);
    else if (finding.status !== 'fixed') for (const vote of finding.votes) strangers.set(vote, finding);
  }
  const taken = new Set(matches.values());
  const spare = posted.filter((comment) => !taken.has(comment));
  const { joined } = groupVotes(
    [...strangers.keys()],
    spare.map((comment) => [voteOf(comment)]),
  );
  for (const [n, votes] of joined.entries()) {
    const finding = votes.map((vote) => strangers.get(vote) as ReportedFinding).find((each) => !matches.has(each));
    if (finding) matches.set(finding, spare[n] as Posted);
  }
  return matches;
}

/** The finding's lines within one hunk of its file's patch. GitHub rejects a comment anywhere else. */
export function spotIn(patch: string, { file, line, endLine }: ReportedFinding): Spot | undefined {
  if (file === null || line === null) return undefined;
  for (const [, start, length = 1] of patch.matchAll(/(?:^|\n)@@ -\d+(?:,\d+)? \+(\d+)(?:,(\d+))? @@/g)) {
    const first = Math.max(line, Number(start));
    const last = Math.min(Math.max(line, endLine ?? line), Number(start) + Number(length) - 1);
    if (first > last) continue;
    const spot = { path: file, line: last, side: 'RIGHT' } as const;
    return first < last ? { ...spot, start_line: first, start_side: 'RIGHT' } : spot;
  }
  return undefined;
}
