import { UsageError } from './errors.ts';
import { shownVote } from './finding.ts';
import { type Framing, hasQuorum, type LaneReview, loneReport, votesOf } from './lone-round.ts';
import { mergeVotes } from './merge.ts';
import { poolReports } from './pool.ts';
import type { Report } from './report.ts';

/** The terms of the rounds, at their strictest where the reports differ. */
function panelOf(reports: Report[]): Report['panel'] {
  const panels = reports.flatMap(({ panel }) => panel ?? []);
  const [first] = panels;
  if (panels.some(({ change }) => change !== first?.change)) {
    throw new UsageError('The reports are of different changes or rubrics. Run every lane on the same commit.');
  }
  return (
    first && {
      ...first,
      lanes: [...new Set(panels.flatMap(({ lanes }) => lanes))],
      models: Math.max(...panels.map(({ models }) => models)),
      gate: panels.every(({ gate }) => gate === 'consensus') ? 'consensus' : 'must-fix',
    }
  );
}

/**
 * Joins this tool's own reports of one change, as if their lanes had sat in one round. The quorum is the whole
 * panel's, however few reports there are. `others` add votes, and count for no quorum.
 */
export function joinReports(reports: Report[], others: LaneReview[], framing: Framing): Omit<Report, 'next'> {
  const panel = panelOf(reports);
  const { lanes, known, votes, left, codeAt } = poolReports(reports);
  const empty = reports.every(({ verdict }) => verdict === 'empty');
  const quorum = {
    lanes: Math.max(empty ? 0 : 1, ...reports.map((report) => report.quorum)),
    panelModels: panel?.models ?? new Set(lanes.map(({ model }) => model)).size,
  };
  const findings = mergeVotes(known, [...votes, ...votesOf(others)], '').map((finding) => ({
    ...finding,
    firstRound: 1,
    code: codeAt(shownVote(finding)) ?? finding.code,
  }));
  // A damaged report says why its lane is missing, if it is named for it.
  const damaged = new Map(others.flatMap(({ lane }) => (lane.status === 'failed' ? [[lane.id, lane]] : [])));
  const rows = new Set([
    ...lanes.map((lane) => (lane.status === 'failed' && damaged.get(lane.id)) || lane),
    ...others.map(({ lane }) => lane),
  ]);
  const { subject, skipped } = reports.find((report) => report.panel) ?? (reports[0] as Report);
  const notes = [...new Set([...framing.notes, ...reports.flatMap((report) => report.notes)])];
  const joined = loneReport(
    {
      findings,
      lanes: [...rows],
      gate: panel?.gate ?? framing.gate,
      complete: hasQuorum(lanes, quorum),
      empty,
      hasLeft: ({ id }) => left.has(id),
    },
    { ...framing, quorum, notes },
  );
  return { ...joined, subject: { ...subject, partial: true }, panel, skipped };
}
