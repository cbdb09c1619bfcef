import type { Report } from '../../core/report.ts';
import { shorten } from '../../core/text.ts';

const mostListed = 3;

/** What was refused, what to run, and the first findings that block. */
export function refusalOf(what: string, { findings, next }: Report): string[] {
  const listed = findings
    .filter((finding) => finding.blocking)
    .slice(0, mostListed)
    .map(({ id, severity, file, line, title }) => {
      const place = [file, line].filter(Boolean).join(':');
      return `  ${[severity, id, place, shorten(title, 80)].filter(Boolean).join(' ')}`;
    });
  return [`cross-review: ${what}.`, ...listed, `  ${next}`];
}
