import type { FailureKind, Usage } from './lane.ts';
import type { Place, Severity } from './vote.ts';

export type LaneState = 'queued' | 'running' | 'retrying' | 'ok' | 'failed';

/** One call changing state. A lane makes one call a shard, and may make one more for the cross-check. */
export interface LaneEvent extends Partial<Usage> {
  type: 'lane';
  lane: string;
  model: string;
  task: string;
  /** From 1. */
  shard: number;
  state: LaneState;
  seconds: number;
  failure?: FailureKind;
  reason?: string;
}

/** What happens while lanes work. `--format ndjson` prints these as they are. */
export type ProgressEvent =
  | {
      type: 'start';
      round: number;
      description: string;
      shards: number;
      lanes: { id: string; model: string }[];
      /** Who will receive the code. */
      providers: string[];
    }
  | LaneEvent
  /** Two models agree. The id comes with the report, once every vote is in. */
  | ({ type: 'consensus'; severity: Severity; title: string; lanes: string[] } & Place)
  | { type: 'note'; text: string };

export interface Progress {
  emit(event: ProgressEvent): void;
  /** Puts a yes-or-no question to the person at the terminal. False when nobody is there, or once `signal` aborts. */
  confirm(question: string, signal?: AbortSignal): Promise<boolean>;
}
