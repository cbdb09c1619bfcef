// SARIF 2.1.0.

import type { Report, ReportedFinding } from '../core/report.ts';
import { digest } from '../core/text.ts';
import { version } from '../system/package.ts';
import { type Annotation, annotations, plainMessage } from './annotations.ts';
import { decisions } from './finding-wording.ts';
import { inertJson, visible } from './inert.ts';
import { isIncomplete, laneRemarks, skippedLines } from './wording.ts';

function rule(id: string, summary: string, help: string): object {
  return { id, shortDescription: { text: summary }, fullDescription: { text: help }, help: { text: help } };
}

// A result that changes its rule counts as new. Severity and category may change between rounds, so neither is a rule.
const rules = [
  rule('finding', 'Defect found in review', 'Fix it, or give a valid reason with "cross-review refuse".'),
  rule('verdict', 'The review did not pass', 'Too few lanes read this change, or the gate was overridden.'),
];

/** In a message, brackets make a link and braces a placeholder. */
function message(text: string): { text: string } {
  const escaped = visible(text).replace(/[\\[\]]/g, '\\$&');
  return { text: escaped.replace(/[{}]/g, '$&$&') };
}

/** GitHub rejects a result with no location, so the repository's root stands in. */
function location({ file, line, endLine }: Annotation): object {
  // The round trip through bytes mends a lone surrogate, on which encodeURIComponent throws.
  const segments = Buffer.from(file ?? '.')
    .toString()
    .split('/');
  const artifactLocation = { uri: segments.map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' };
  return { physicalLocation: { artifactLocation, region: { startLine: line ?? 1, endLine: endLine ?? 1 } } };
}

function suppressions(finding: ReportedFinding): object[] {
  if (finding.status !== 'refused') return [];
  const justification = visible(
    decisions(finding)
      .map((field) => field.join(' '))
      .join('\n'),
  );
  return [{ kind: 'external', status: 'accepted', justification }];
}

function result(annotation: Annotation): object {
  const { id, level, finding } = annotation;
  return {
    ruleId: finding ? 'finding' : 'verdict',
    level,
    message: message(plainMessage(annotation)),
    locations: [location(annotation)],
    // GitHub reads only the second key.
    partialFingerprints: { 'crossReviewId/v1': id, primaryLocationLineHash: `${digest(id)}:1` },
    suppressions: finding ? suppressions(finding) : [],
    properties: finding && {
      severity: finding.severity,
      category: finding.category,
      status: finding.status,
      consensus: finding.consensus,
    },
  };
}

export function renderSarif(report: Report): string {
  const remarks = [...laneRemarks(report), ...skippedLines(report).map((line) => `Skipped, ${line}`), ...report.notes];
  const run = {
    tool: { driver: { name: 'cross-review', semanticVersion: version, rules } },
    invocations: [
      {
        executionSuccessful: !isIncomplete(report),
        toolExecutionNotifications: remarks.map((remark) => ({ level: 'note', message: message(remark) })),
      },
    ],
    results: annotations(report).map(result),
    properties: { verdict: report.verdict, round: report.round },
  };
  return inertJson({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] });
}
