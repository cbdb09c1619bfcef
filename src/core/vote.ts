export const severities = ['P0', 'P1', 'P2', 'P3'] as const;
export type Severity = (typeof severities)[number];

/** Lines count from 1 and the end is inclusive. A place may name only a file, or nothing at all. */
export interface Place {
  file: string | null;
  line: number | null;
  endLine: number | null;
}

/** One defect as a reviewer wrote it. Text that was not given is empty. */
export interface Claim extends Place {
  severity: Severity;
  category: string;
  title: string;
  detail: string;
  quote: string;
  fix: string;
}

/** One lane's report of one defect, located in the snapshot where there is one. */
export interface Vote extends Claim {
  lane: string;
  /** The model that really answered. */
  model: string;
  /** The place in its lane's answer, from 0. */
  index: number;
  round: number;
  /** Which of its lane's answers it is from, where the change was split. */
  shard?: number;
  /** The first line of the enclosing function or block, as text, where known. */
  scope?: string;
}

export const checkStatuses = ['present', 'fixed', 'wrong', 'minor', 'duplicate'] as const;
export type CheckStatus = (typeof checkStatuses)[number];

/** A lane's reply to a question about a named finding. */
export interface Check {
  id: string;
  status: CheckStatus;
  reason: string;
  of?: string;
}

export interface Answer {
  claims: Claim[];
  checks: Check[];
  /** The answer's own top-level `model`, which only `aggregate` believes. */
  model?: string;
}

/** "src/a.ts:12-14", or as much of it as is known. */
export function describePlace({ file, line, endLine }: Place): string {
  if (file === null) return 'no location';
  if (line === null) return file;
  return endLine !== null && endLine > line ? `${file}:${line}-${endLine}` : `${file}:${line}`;
}
