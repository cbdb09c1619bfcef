import pLimit, { type LimitFunction } from 'p-limit';
import type { Settings } from '../config/settings.ts';
import type { Lane, Target } from '../core/lane.ts';

// An agent CLI takes 120 to 550 MB, so six lanes cannot start every shard at once.
const shardsPerLane = 2;

export interface Limits {
  ofLane(lane: Lane): LimitFunction;
  ofTarget(target: Target): LimitFunction;
}

export function createLimits(concurrency: Settings['concurrency']): Limits {
  const queues = new Map<string, LimitFunction>();
  const queue = (name: string, size: number): LimitFunction => {
    const limit = queues.get(name) ?? pLimit(size);
    queues.set(name, limit);
    return limit;
  };
  return {
    ofLane: ({ id, backend }) => queue(`lane ${id}`, concurrency[backend] ?? shardsPerLane),
    ofTarget({ backend, provider, model }) {
      const configured = concurrency[backend];
      // Several pi processes on DeepSeek have been reported to hang.
      const hangs = configured === undefined && backend === 'pi' && /deepseek/i.test(provider ?? model);
      return hangs ? queue('DeepSeek through pi', 1) : queue(backend, configured ?? Number.POSITIVE_INFINITY);
    },
  };
}
