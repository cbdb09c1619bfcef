// Takes finished reports apart into their lanes' votes, so that they can be merged as one round would merge them.
import { type CastVote, type Finding, keyScanner, newFinding, type RefusalReason } from './finding.ts';
import type { Report, ReportedFinding, ReportedLane } from './report.ts';
import { leftRemark } from './summary.ts';
import type { Vote } from './vote.ts';

export interface Pool {
  lanes: ReportedLane[];
  /** Findings that no lane raised in these rounds, such as keys and imports, and those that a person has decided on. */
  known: Finding[];
  votes: CastVote[];
  /** The ids of known findings whose file has left the change. */
  left: Set<string>;
  /** The source at a vote's place, where a report shows it. */
  codeAt(vote: Vote): string | undefined;
}

const keyOf = ({ lane, model, round, index, file, line, title, severity }: Vote): string =>
  JSON.stringify([lane, model, round, index, file, line, title, severity]);

function failed(lane: Pick<ReportedLane, 'id' | 'model'>, reason: string): ReportedLane {
  return { seconds: 0, tokens: null, costUsd: null, ...lane, status: 'failed', reason };
}

/** One row for each lane of the panel, whether or not a report has it. */
function lanesOf(reports: Report[]): ReportedLane[] {
  const rows = new Map<string, ReportedLane>();
  for (const id of reports.flatMap(({ panel }) => panel?.lanes ?? [])) {
    rows.set(id, failed({ id, model: 'unknown' }, 'no report has its answer'));
  }
  for (const { lanes, panel, coverage } of reports) {
    for (const lane of lanes.filter(({ id }) => rows.get(id)?.status !== 'ok')) {
      const unfinished = coverage !== null && !panel;
      rows.set(lane.id, unfinished ? failed(lane, 'its report is not of a finished round on this change') : lane);
    }
  }
  return [...rows.values()];
}

/** The dispute that a rule made, which the report does not keep on the votes. A model's dispute is dropped. */
function marksOf({ dispute, firstRound }: ReportedFinding): Pick<CastVote, 'nowhere' | 'outsideDelta'> {
  return dispute?.by.length === 0 ? { nowhere: firstRound === 1, outsideDelta: firstRound > 1 } : {};
}

function asKnown(reported: ReportedFinding, votes: Vote[]): Finding {
  const { id, code, refusal, escalation, dispute, severity, status } = reported;
  return {
    ...newFinding(votes, new Set(), ''),
    id,
    code,
    escalation,
    firstRound: 1,
    refusal: refusal && { ...refusal, reason: refusal.reason as RefusalReason, anchors: [] },
    dispute: dispute && { ...dispute, severity },
    fixedRound: status === 'fixed' ? 1 : undefined,
    secret: votes[0]?.lane === keyScanner ? id : undefined,
  };
}

/** Where copies of a finding differ, the one that is furthest from settled counts. */
const settledness = { open: 0, disputed: 1, refused: 2, fixed: 3 };

export function poolReports(reports: Report[]): Pool {
  const copies = new Map<string, { finding: ReportedFinding; held: Vote[] }>();
  const votes = new Map<string, CastVote>();
  const code = new Map<string, string>();
  for (const finding of reports.flatMap(({ findings }) => findings)) {
    const [shown] = finding.votes;
    if (!shown) continue;
    code.set(keyOf(shown), finding.code);
    const brought = finding.votes.filter(({ round, lane }) => round === 0 || lane === keyScanner);
    const held = brought.length === 0 && (finding.refusal || finding.escalation) ? [shown] : brought;
    const twin = copies.get(finding.id)?.finding;
    if (held.length > 0 && (!twin || settledness[finding.status] < settledness[twin.status])) {
      copies.set(finding.id, { finding, held });
    }
    if (finding.status === 'fixed') continue;
    for (const vote of finding.votes) votes.set(keyOf(vote), { ...vote, ...marksOf(finding) });
  }
  const known = [...copies.values()];
  for (const vote of known.flatMap(({ held }) => held)) votes.delete(keyOf(vote));
  return {
    lanes: lanesOf(reports),
    known: known.map(({ finding, held }) => asKnown(finding, held)),
    votes: [...votes.values()],
    left: new Set(known.flatMap(({ finding }) => (finding.remark === leftRemark ? [finding.id] : []))),
    codeAt: (vote) => code.get(keyOf(vote)),
  };
}
