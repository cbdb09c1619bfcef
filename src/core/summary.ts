import { type CastVote, type Finding, lapseOf, ratingOf, shownVote, statusOf } from './finding.ts';
import { rankGroups } from './matching/index.ts';
import type { Report, ReportedFinding, ReportedLane, ReportedVote, Verdict } from './report.ts';
import { count } from './text.ts';
import { blocks, type GatePolicy, verdictOf } from './verdict.ts';

export interface Standing {
  findings: Finding[];
  lanes: ReportedLane[];
  gate: GatePolicy;
  /** A quorum has read everything. */
  complete: boolean;
  /** Nothing in the change is reviewable. */
  empty: boolean;
  /** How many different models answered when a finding was raised. By default, those among `lanes`. */
  modelsAnswered?(finding: Finding): number;
  hasLeft?(finding: Finding): boolean;
}

export const leftRemark = 'its file has left the change';

function reportedVote({
  print,
  changed,
  inChange,
  nowhere,
  outsideDelta,
  alone,
  uncommitted,
  ...vote
}: CastVote): ReportedVote {
  return vote;
}

function whyOpenAgain(finding: Finding): string | undefined {
  const lapse = lapseOf(finding);
  if (lapse) return `its refusal (${finding.refusal?.reason}) lapsed: ${lapse}`;
  return finding.fixedIn.length > 0 ? 'it was fixed, but code that may be the fix has changed since' : undefined;
}

function reportedFinding(finding: Finding, standing: Standing): ReportedFinding {
  const { file, line, endLine, category, title, detail, fix } = shownVote(finding);
  const { id, code, firstRound, opinions, escalation, fixedRound, dispute, refusal } = finding;
  const status = statusOf(finding);
  const rating = ratingOf(finding);
  const open = status === 'open';
  const left = open && standing.hasLeft?.(finding) === true;
  const models =
    standing.modelsAnswered?.(finding) ??
    new Set(standing.lanes.filter((lane) => lane.status === 'ok').map((lane) => lane.model)).size;
  return {
    id,
    file,
    line,
    endLine,
    category,
    title,
    detail,
    fix,
    code,
    ...rating,
    status,
    // A person who escalates a finding has asked for it to block.
    blocking: open && !left && blocks(rating, escalation ? 'must-fix' : standing.gate, models),
    firstRound,
    votes: finding.votes.map(reportedVote),
    opinions,
    dispute: status === 'disputed' && dispute ? { by: dispute.by, reason: dispute.reason } : undefined,
    refusal:
      status === 'refused' && refusal
        ? { reason: refusal.reason, evidence: refusal.evidence, note: refusal.note, by: refusal.by, at: refusal.at }
        : undefined,
    escalation,
    fixedRound,
    remark: left ? leftRemark : open ? whyOpenAgain(finding) : undefined,
  };
}

function section({ status, blocking, severity }: ReportedFinding): number {
  if (status === 'open') return blocking ? 0 : severity === 'P3' ? 2 : 1;
  return { disputed: 3, refused: 4, fixed: 5 }[status];
}

/** The part of a report that follows from the findings. */
export function judge(standing: Standing): Pick<Report, 'verdict' | 'consensusClear' | 'findings'> {
  const findings = rankGroups(standing.findings)
    .map((finding) => reportedFinding(finding, standing))
    .sort((a, b) => section(a) - section(b));
  const agreed = findings.some(({ consensus, blocking }) => consensus && blocking);
  return { verdict: verdictOf(findings, standing), consensusClear: standing.complete && !agreed, findings };
}

/** The findings that block, as the start of a sentence about what to do. */
export function describeBlocking(findings: ReportedFinding[]): string {
  const blocking = findings.filter((finding) => finding.blocking);
  return blocking.length <= 3
    ? blocking.map(({ id }) => id).join(', ')
    : `the ${count(blocking.length, 'blocking finding')}`;
}

export function tally(
  findings: ReportedFinding[],
  verdict: Verdict,
): { verdict: Verdict; open: number; blocking: number } {
  const open = findings.filter(({ status }) => status === 'open');
  return { verdict, open: open.length, blocking: open.filter(({ blocking }) => blocking).length };
}
