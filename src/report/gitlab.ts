// A GitLab Code Quality report.
import type { Report } from '../core/report.ts';
import { digest } from '../core/text.ts';
import { type Annotation, annotations } from './annotations.ts';
import { inertJson, visible } from './inert.ts';

const severities = { P0: 'blocker', P1: 'critical', P2: 'major', P3: 'minor' };

function severityOf({ finding }: Annotation): string {
  if (!finding) return 'blocker';
  return finding.status === 'open' ? severities[finding.severity] : 'info';
}

export function renderGitlab(report: Report): string {
  const issues = annotations(report).map((annotation) => ({
    // The format does not say whether this is HTML, so it is written to be harmless and legible either way.
    description: visible(annotation.title).replace(/<(?=[a-z/!?])/gi, '‹'),
    check_name: 'cross-review',
    // GitLab hides what the target branch also has, and an unread change there does not excuse this one.
    fingerprint: digest(annotation.id, annotation.finding ? '' : (report.subject.head ?? '')),
    severity: severityOf(annotation),
    location: { path: annotation.file ?? '.', lines: { begin: annotation.line ?? 1 } },
  }));
  return inertJson(issues);
}
