// The Reviewdog Diagnostic Format. reviewdog posts each message as Markdown.
import type { Report } from '../core/report.ts';
import { annotations, plainMessage } from './annotations.ts';
import { inertJson } from './inert.ts';
import { escapeBlock } from './markdown-escape.ts';

const severities = { error: 'ERROR', warning: 'WARNING', note: 'INFO' };

export function renderRdjson(report: Report): string {
  const diagnostics = annotations(report).map((annotation) => {
    const { id, file, line, endLine, level } = annotation;
    // Without columns, a range includes its last line.
    const range = line === null ? undefined : { start: { line }, end: { line: endLine } };
    return {
      message: escapeBlock(plainMessage(annotation)),
      location: { path: file ?? '.', range },
      severity: severities[level],
      code: { value: id },
    };
  });
  return inertJson({ source: { name: 'cross-review' }, diagnostics });
}
