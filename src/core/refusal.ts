import { hunksAt } from './coverage.ts';
import { type Finding, type RefusalReason, ratingOf } from './finding.ts';
import type { Snapshot } from './review.ts';
import type { Place } from './vote.ts';

export type Evidence =
  { kind: 'lines'; place: Place & { file: string; line: number } } | { kind: 'reference' } | { kind: 'unknown' };

const url = /^https?:\/\/[^\s/]+\S*$/i;
// PROJ-123, #123, !123 and owner/repo#123.
const ticket = /^([a-z][a-z\d_]+-\d+|([\w.-]+\/[\w./-]+)?[#!]\d+)$/i;

const accepted: Record<RefusalReason, { kinds: Evidence['kind'][]; wanted: string }> = {
  'false-positive': { kinds: ['lines'], wanted: 'the file:line that disproves it' },
  intended: { kinds: ['lines', 'reference'], wanted: 'the file:line, URL or ticket where it was decided' },
  'pre-existing': { kinds: ['lines'], wanted: 'the file:line in the base that already has it' },
  deferred: { kinds: ['reference'], wanted: 'a ticket, such as PROJ-123 or #123, or a URL' },
};

export function parseEvidence(text: string): Evidence {
  if (url.test(text) || ticket.test(text)) return { kind: 'reference' };
  const [, file, line, endLine] = /^(.+?):(\d+)(?:-(\d+)|:\d+)?$/s.exec(text) ?? [];
  if (file === undefined) return { kind: 'unknown' };
  return {
    kind: 'lines',
    place: { file, line: Number(line), endLine: endLine === undefined ? null : Number(endLine) },
  };
}

function isOutside({ secret, votes }: Finding, { files }: Snapshot): boolean {
  return !secret && votes.every((vote) => vote.file !== null && hunksAt(files, vote).length === 0);
}

/** What looked pre-existing in a part of the branch may turn out to be the branch's own work. */
export function withoutFalseAge(finding: Finding, snapshot: Snapshot): Finding {
  return finding.refusal?.reason === 'pre-existing' && !isOutside(finding, snapshot)
    ? { ...finding, refusal: undefined }
    : finding;
}

/** Why this refusal is not valid, if it is not. `lines` is the cited file: the base's copy for `pre-existing`. */
export function refusalProblem(
  finding: Finding,
  reason: RefusalReason,
  evidence: Evidence,
  lines: string[] | undefined,
  snapshot: Snapshot,
): string | undefined {
  if (reason === 'deferred' && ratingOf(finding).severity === 'P0') return 'a P0 cannot be deferred';
  if (!accepted[reason].kinds.includes(evidence.kind))
    return `the evidence for ${reason} must be ${accepted[reason].wanted}`;
  if (evidence.kind !== 'lines') return undefined;
  const { file, line, endLine } = evidence.place;
  const where = reason === 'pre-existing' ? 'the base' : 'the reviewed code';
  if (!lines) return `${file} is not a file in ${where}`;
  const last = endLine ?? line;
  if (line < 1 || last < line || last > lines.length) return `${file} has lines 1-${lines.length} in ${where}`;
  if (reason === 'pre-existing' && !isOutside(finding, snapshot)) {
    return 'it is not shown to lie outside every hunk of this change, so it is not pre-existing';
  }
  return undefined;
}
