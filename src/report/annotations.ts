// What the formats for CI share: a report as a flat list of remarks on lines.
import type { Report, ReportedFinding } from '../core/report.ts';
import { oneLine } from '../core/text.ts';
import type { Place } from '../core/vote.ts';
import { fields, raisedBy } from './finding-wording.ts';
import { isIncomplete, verdictLine } from './wording.ts';

export type Level = 'error' | 'warning' | 'note';

export interface Annotation extends Place {
  id: string;
  level: Level;
  /** Plain text, not yet escaped. The title is one line. */
  title: string;
  body: string;
  /** Absent where the remark is about the round. */
  finding?: ReportedFinding;
}

function levelOf({ blocking, status, severity }: ReportedFinding): Level {
  if (blocking) return 'error';
  return status === 'open' && severity !== 'P3' ? 'warning' : 'note';
}

function annotate(finding: ReportedFinding): Annotation {
  const { id, file, line, endLine, severity, status } = finding;
  const body = [...fields(finding).map(([label, text]) => `${label}: ${text}`), `Raised by ${raisedBy(finding)}`];
  return {
    id,
    file,
    line,
    endLine: line === null ? null : Math.max(line, endLine ?? line),
    level: levelOf(finding),
    title: `${severity} ${id}${status === 'open' ? '' : ` (${status})`}: ${oneLine(finding.title)}`,
    body: body.join('\n'),
    finding,
  };
}

export function findingAnnotations(report: Report): Annotation[] {
  return report.findings.filter((finding) => finding.status !== 'fixed').map(annotate);
}

export function verdictAnnotation(report: Report): Annotation {
  const level = report.verdict === 'blocked' || isIncomplete(report) ? 'error' : 'note';
  return { id: 'verdict', file: null, line: null, endLine: null, level, title: verdictLine(report), body: '' };
}

/** An empty list reads as a pass, so a round with unread code or an override gets a remark of its own. */
export function annotations(report: Report): Annotation[] {
  const caveat = isIncomplete(report) || report.override ? [verdictAnnotation(report)] : [];
  return [...caveat, ...findingAnnotations(report)];
}

export function plainMessage({ title, body }: Annotation): string {
  return body ? `${title}\n${body}` : title;
}
