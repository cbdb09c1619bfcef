import { validate } from '#validators/report';
import { UnreadableAnswer } from '../core/errors.ts';
import type { Report } from '../core/report.ts';
import { tryJson } from './blocks.ts';

/**
 * The output of `--format json` or `ndjson`, or undefined for any other text. A damaged one is unreadable: read as a
 * plain review, the empty list of a lane that failed would be clean.
 */
export function readOwnReport(text: string): Report | undefined {
  if (!/"consensusClear"\s*:/.test(text)) return undefined;
  const trimmed = text.trim();
  const report = [trimmed, trimmed.slice(trimmed.lastIndexOf('\n') + 1)].map(tryJson).find((value) => validate(value));
  if (report) return report as Report;
  throw new UnreadableAnswer('it looks like a cross-review report, but is cut off, edited or from another version');
}
