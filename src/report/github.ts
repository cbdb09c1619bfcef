// Workflow commands, which GitHub Actions turns into annotations.
import type { Report } from '../core/report.ts';
import { type Annotation, findingAnnotations, plainMessage, verdictAnnotation } from './annotations.ts';
import { inert } from './inert.ts';

function escapeData(text: string): string {
  return inert(text).replace(/[%\n]/g, encodeURIComponent);
}

function escapeProperty(text: string): string {
  return escapeData(text).replace(/[:,]/g, encodeURIComponent);
}

function command(annotation: Annotation): string {
  const { level, file, line, endLine, finding } = annotation;
  const title = finding ? `cross-review ${finding.severity}` : 'cross-review';
  const properties = Object.entries(file === null ? { title } : { file, line, endLine, title })
    .filter(([, value]) => value !== null)
    .map(([name, value]) => `${name}=${escapeProperty(String(value))}`);
  // The log shows only the message, so that holds the finding's title too.
  return `::${level === 'note' ? 'notice' : level} ${properties.join(',')}::${escapeData(plainMessage(annotation))}\n`;
}

/** The verdict comes first, since GitHub keeps only a step's first ten annotations of each level. */
export function renderGithub(report: Report): string {
  return [verdictAnnotation(report), ...findingAnnotations(report)].map(command).join('');
}
