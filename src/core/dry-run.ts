import type { Skipped } from './diff.ts';

/** Printed as it is by `--dry-run --format json`. */
export interface DryRun {
  description: string;
  lanes: { id: string; backend: string; model: string; fallback: string[] }[];
  quorum: number;
  providers: string[];
  /** Those that would be sent. */
  files: string[];
  skipped: Skipped[];
  rechecks: number;
  shards: number;
  /** Without retries and the cross-check. */
  calls: number;
  promptBytes: number;
  estimatedTokens: number;
  notes: string[];
}
