import type { BackendName, Failure, Target } from '../core/lane.ts';
import { targetKey } from './targets.ts';

/**
 * Gives up on what hangs. A queued call's clock stands still, so without this each call in a queue could take the
 * whole limit in turn.
 */
export class Hangs {
  readonly #answered = new Set<string>();
  /** For each target, how many limits' worth of time its timeouts have cost. */
  readonly #lost = new Map<string, number>();
  /** For each backend, its first timeout since it last answered. */
  readonly #silent = new Map<BackendName, Failure>();
  /** By a target's key or a backend's name. */
  readonly #hung = new Map<string, Failure>();

  of(target: Target): Failure | undefined {
    return this.#hung.get(targetKey(target)) ?? this.#hung.get(target.backend);
  }

  answered(target: Target): void {
    this.#answered.add(targetKey(target));
    this.#silent.delete(target.backend);
    this.#hung.delete(target.backend);
  }

  /** Call it as a call starts, and its result if the call times out. `share` is how much of the job's time it had. */
  watch(target: Target): (failure: Failure, share: number) => void {
    const { backend } = target;
    const key = targetKey(target);
    const earlier = this.#silent.get(backend);
    return (failure, share) => {
      const lost = (this.#lost.get(key) ?? 0) + share;
      this.#lost.set(key, lost);
      if (lost > (this.#answered.has(key) ? 1.5 : 0.5)) this.#hung.set(key, failure);
      // A call that was given only the last of a job's time has not shown that its backend hangs.
      if (share <= 0.5) return;
      if (!this.#silent.has(backend)) this.#silent.set(backend, failure);
      // Only one after the other: calls that time out side by side have held nobody up.
      else if (this.#silent.get(backend) === earlier)
        this.#hung.set(backend, { kind: 'timeout', detail: `not called, after two ${backend} calls in a row hung` });
    };
  }
}
