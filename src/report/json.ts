import type { Report } from '../core/report.ts';
import { inertJson } from './inert.ts';

export function renderJson(report: Report): string {
  return inertJson(report);
}

/** The last line of a stream of progress events. */
export function renderNdjson(report: Report): string {
  return inertJson({ type: 'report', ...report }, 0);
}
