// What the formats say about a round, as plain sentences. Each format escapes them in its own way.
import { keyScanner } from '../core/finding.ts';
import type { Report, ReportedFinding, ReportedLane } from '../core/report.ts';
import { count, oneLine } from '../core/text.ts';
import { sumKnown } from '../core/usage.ts';
import { signed } from './finding-wording.ts';
import { formatCost, formatTokens } from './units.ts';

export interface Section {
  title: string;
  findings: ReportedFinding[];
}

function sectionTitle({ status, blocking, consensus, severity, votes }: ReportedFinding): string {
  if (status !== 'open') return { disputed: 'Disputed', refused: 'Refused', fixed: 'Fixed' }[status];
  if (blocking && votes.some(({ model }) => model === keyScanner)) return 'Secrets';
  if (blocking) return consensus ? 'Consensus' : 'Single model';
  return severity === 'P3' ? 'Minor' : 'Open, not blocking';
}

const sectionTitles = [
  'Secrets',
  'Consensus',
  'Single model',
  'Open, not blocking',
  'Minor',
  'Disputed',
  'Refused',
  'Fixed',
];

/** The fix list. What an earlier round fixed is no longer news, and is left out. */
export function sections({ findings, round }: Report): Section[] {
  const current = findings.filter((finding) => finding.status !== 'fixed' || (finding.fixedRound ?? round) === round);
  return sectionTitles
    .map((title) => ({ title, findings: current.filter((finding) => sectionTitle(finding) === title) }))
    .filter((section) => section.findings.length > 0);
}

export function headline({ round, subject }: Report): string {
  return `${round > 0 ? `Round ${round}: ` : ''}${oneLine(subject.description)}`;
}

/** The movement and the trend. A first round has neither. */
export function progressLines({ movement, trend }: Report): string[] {
  const lines = [];
  if (movement) {
    const { fixed, stillOpen, refused } = movement;
    lines.push(
      `Since the last round: ${fixed} fixed, ${stillOpen} still open, ${movement.new} new, ${refused} refused`,
    );
  }
  if (trend.length > 1) {
    const counts = trend.slice(-10).map(({ open, verdict }) => `${open}${verdict === 'inconclusive' ? '?' : ''}`);
    lines.push(`Open by round: ${[...(trend.length > 10 ? ['…'] : []), ...counts].join(' → ')}`);
  }
  return lines;
}

/** One line a reason, so that a thousand generated files do not bury the findings. */
export function skippedLines({ skipped }: Report): string[] {
  const byReason = new Map<string, string[]>(skipped.map(({ reason }) => [reason, []]));
  for (const { file, reason } of skipped) byReason.get(reason)?.push(file);
  return [...byReason].map(([reason, files]) => {
    const rest = files.length > 30 ? ` and ${files.length - 30} more, which --format json lists` : '';
    return `${reason}: ${files.slice(0, 30).join(', ')}${rest}`;
  });
}

function laneRemark({ id, model, requestedModel, status, reason }: ReportedLane): string[] {
  const because = reason ? `: ${oneLine(reason)}` : '';
  if (status === 'failed') return [`${id} failed${because}`];
  return requestedModel ? [`${id} used ${model} in place of ${requestedModel}${because}`] : [];
}

/** What goes below the lane table: failures, stand-ins and the review's total. */
export function laneRemarks({ lanes, trend }: Report): string[] {
  const tokens = sumKnown(trend.map((round) => round.tokens));
  const cost = sumKnown(trend.map((round) => round.costUsd));
  const someUnpriced = lanes.some((lane) => lane.costUsd === null && lane.status === 'ok');
  const amounts = [
    tokens !== null && `${formatTokens(tokens)} tokens`,
    cost !== null && `${formatCost(cost)}${someUnpriced ? ' (some lanes give no cost)' : ''}`,
  ].filter(Boolean);
  const total = amounts.length > 0 ? [`Total for ${count(trend.length, 'round')}: ${amounts.join(', ')}`] : [];
  return [...lanes.flatMap(laneRemark), ...total];
}

/** True when some of the change was not read by enough lanes, whatever was found in the rest. */
export function isIncomplete({ verdict, coverage }: Report): boolean {
  return verdict === 'inconclusive' || (coverage !== null && coverage.covered < coverage.hunks);
}

/** What is missing. Lanes are counted only when too few answered: after an edit, enough of them did. */
function gap({ coverage, lanes, quorum }: Report): string {
  const { hunks = 0, covered = 0 } = coverage ?? {};
  const answered = lanes.filter((lane) => lane.status === 'ok').length;
  const gaps = [
    covered < hunks && `${covered > 0 ? `${hunks - covered} of ` : ''}${count(hunks, 'hunk')} left to review`,
    lanes.length > 0 && answered < quorum && `${count(answered, 'lane')} answered, quorum is ${quorum}`,
  ];
  return gaps.filter(Boolean).join('; ') || 'the review is not complete';
}

export function verdictWord({ verdict, override }: Report): string {
  if (!override) return verdict.toUpperCase();
  return verdict === 'blocked' || verdict === 'inconclusive' ? `${verdict.toUpperCase()}, OVERRIDDEN` : 'OVERRIDDEN';
}

/** All that follows the verdict's word, but for what to do next. */
export function verdictFacts(report: Report): string {
  const { verdict, findings, lanes, override } = report;
  const tally = (label: string, test: (finding: ReportedFinding) => boolean): string | false => {
    const amount = findings.filter(test).length;
    return amount > 0 && `${amount} ${label}`;
  };
  const counts = [
    tally('to fix', (finding) => finding.blocking) || (verdict === 'clear' && 'nothing blocks'),
    tally('optional', (finding) => finding.status === 'open' && !finding.blocking),
    tally('disputed', (finding) => finding.status === 'disputed'),
    tally('refused', (finding) => finding.status === 'refused'),
  ];
  const failed = lanes.filter((lane) => lane.status === 'failed').map((lane) => lane.id);
  const facts = [
    verdict === 'empty' && 'nothing to review',
    isIncomplete(report) && gap(report),
    counts.filter(Boolean).join(', '),
    failed.length > 0 && `${failed.length === 1 ? 'lane' : 'lanes'} ${failed.join(', ')} failed`,
    override && `admitted ${signed(override)} ("${override.note}")`,
  ];
  return `${oneLine(facts.filter(Boolean).join('; '))}.`;
}

export function verdictLine(report: Report): string {
  return `${verdictWord(report)}: ${verdictFacts(report)} ${oneLine(report.next)}`;
}
