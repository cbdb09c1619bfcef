import type { CallOptions } from '../backends/backend.ts';
import type { Settings } from '../config/settings.ts';
import type { Progress } from '../core/events.ts';
import type { Failure, Lane, Usage } from '../core/lane.ts';

/** One question for one lane. */
export interface Job<T> {
  lane: Lane;
  task: string;
  /** From 1. */
  shard: number;
  /** Called when a call starts, so that queued jobs hold no prompt in memory. */
  prompt(context: { readsFiles: boolean }): string | Promise<string>;
  schema?: object;
  /** Throws `UnreadableAnswer`. */
  read(text: string): T | Promise<T>;
  /** Never fall back to these. */
  avoidModels?: string[];
  options?: CallOptions;
}

export type Result<T> = { ok: true; value: T; fallbackReason?: string } | { ok: false; failure: Failure };

/** Time and usage are those of all attempts together. Time spent queued is left out. */
export type Outcome<T> = {
  job: Job<T>;
  /** The canonical name of the model that answered, or else of the lane's own. */
  model: string;
  seconds: number;
} & Usage &
  Result<T>;

export interface RunOptions<T> {
  /** The panel's lanes, whose top-tier models answer for a lane that cannot. Empty for none. */
  standIns: Lane[];
  concurrency: Settings['concurrency'];
  workspace: string | null;
  progress: Progress;
  timeoutSeconds?: number;
  /** Called as each outcome arrives. If it throws, the other jobs are stopped and the run rejects. */
  onOutcome?(outcome: Outcome<T>): void;
  /** Whether the work would stand without the jobs still running. */
  hasQuorum?(): boolean;
}
