import type { LaneEvent, LaneState } from '../../core/events.ts';
import type { Usage } from '../../core/lane.ts';
import { sumKnown } from '../../core/usage.ts';
import { troubleOf } from './sentences.ts';

/** One lane, with all its calls summed up. */
export interface Row extends Usage {
  lane: string;
  model: string;
  task: string;
  state: LaneState;
  /** Of the calls for `task`. */
  done: number;
  calls: number;
  seconds: number;
  /** The last thing that went wrong. */
  trouble: string;
}

interface Entry {
  calls: Map<string, LaneEvent>;
  model: string;
  task: string;
  trouble: string;
  /** Time with at least one call under way. Shards overlap, so their own times do not add up to it. */
  seconds: number;
  since: number | undefined;
}

const byUrgency: LaneState[] = ['running', 'retrying', 'queued', 'failed', 'ok'];
const hasEnded = ({ state }: LaneEvent): boolean => state === 'ok' || state === 'failed';
const secondsOf = ({ seconds, since }: Entry): number =>
  seconds + (since === undefined ? 0 : (performance.now() - since) / 1000);

export class Board {
  readonly #lanes = new Map<string, Entry>();

  reset(): void {
    this.#lanes.clear();
  }

  update(event: LaneEvent): void {
    const { lane, model, task, shard, state } = event;
    const entry: Entry = this.#lanes.get(lane) ?? {
      calls: new Map(),
      model,
      task,
      trouble: '',
      seconds: 0,
      since: undefined,
    };
    this.#lanes.set(lane, entry);
    entry.calls.set(`${task} ${shard}`, event);
    if (event.failure) entry.trouble = state === 'failed' ? troubleOf(event) : `${model}: ${troubleOf(event)}`;
    entry.model = model;
    entry.task = task;
    entry.seconds = secondsOf(entry);
    const working = [...entry.calls.values()].some((call) => call.state === 'running' || call.state === 'retrying');
    entry.since = working ? performance.now() : undefined;
  }

  busy(): boolean {
    return [...this.#lanes.values()].some(({ calls }) => ![...calls.values()].every(hasEnded));
  }

  rows(): Row[] {
    return [...this.#lanes].map(([lane, entry]) => {
      const { model, task, trouble } = entry;
      const all = [...entry.calls.values()];
      const current = all.filter((call) => call.task === task);
      return {
        lane,
        model,
        task,
        trouble,
        state: byUrgency.find((state) => current.some((call) => call.state === state)) as LaneState,
        done: current.filter((call) => call.state === 'ok').length,
        calls: current.length,
        seconds: secondsOf(entry),
        tokens: sumKnown(all.map((call) => call.tokens)),
        costUsd: sumKnown(all.map((call) => call.costUsd)),
      };
    });
  }
}
