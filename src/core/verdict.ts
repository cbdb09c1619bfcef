import type { ReportedFinding, Verdict } from './report.ts';
import type { Rating } from './severity.ts';

export type GatePolicy = 'must-fix' | 'consensus';

export interface Quorum {
  lanes: number;
  /** Different models on the whole panel. */
  panelModels: number;
}

export interface Reader {
  lane: string;
  model: string;
}

export function defaultQuorum(panelSize: number): number {
  return Math.ceil(panelSize / 2);
}

export function meetsQuorum(readers: readonly Reader[], quorum: Quorum): boolean {
  const distinct = (key: keyof Reader): number => new Set(readers.map((reader) => reader[key])).size;
  return distinct('lane') >= quorum.lanes && distinct('model') >= Math.min(2, quorum.panelModels);
}

/** Whether an open finding blocks. With one model answering there can be no consensus to wait for. */
export function blocks({ severity, consensus }: Rating, gate: GatePolicy, modelsAnswered: number): boolean {
  if (severity === 'P3') return false;
  return gate === 'must-fix' || severity === 'P0' || consensus || modelsAnswered < 2;
}

export function verdictOf(findings: ReportedFinding[], state: { complete: boolean; empty: boolean }): Verdict {
  if (findings.some((finding) => finding.blocking)) return 'blocked';
  if (state.empty) return 'empty';
  return state.complete ? 'clear' : 'inconclusive';
}

export function opensGate(verdict: Verdict): boolean {
  return verdict === 'clear' || verdict === 'empty';
}
