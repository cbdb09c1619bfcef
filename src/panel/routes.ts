import type { Failure, Lane, Target } from '../core/lane.ts';
import { policies } from './failures.ts';
import { Hangs } from './hangs.ts';
import type { Job } from './job.ts';
import { canonicalModel, isReviewer, vendorOf } from './models.ts';
import { failureOf, forgetQuota, rememberQuota, spentQuota } from './quota.ts';
import { targetKey, targetsOf } from './targets.ts';

export interface Route {
  target: Target;
  /** Why it is passed over without a call. */
  skip?: Failure;
  /** The lane has another model of its own to turn to. */
  hasFallback?: boolean;
}

/** Knows, for one run, which targets work and which model answers for each lane. */
export class Router {
  readonly hangs: Hangs = new Hangs();
  readonly #standIns: Lane[];
  readonly #dead = new Map<string, Failure>();
  /** The model now on each shard of each lane. */
  readonly #seats = new Map<number, Map<string, string>>();

  constructor(standIns: Lane[]) {
    this.#standIns = standIns;
  }

  whyDead(target: Target): Failure | undefined {
    return this.#dead.get(targetKey(target)) ?? this.hangs.of(target);
  }

  succeeded(target: Target): void {
    this.hangs.answered(target);
    forgetQuota(target);
  }

  failed(target: Target, failure: Failure): void {
    if (policies[failure.kind].lasting) this.#dead.set(targetKey(target), failure);
    if (failure.kind === 'quota') rememberQuota(target, failure);
  }

  /** Where to send a job, best first. Each step takes the failure of the one before, and uses what is known by then. */
  *routes(job: Job<unknown>): Generator<Route, void, Failure> {
    const avoided = (job.avoidModels ?? []).map(canonicalModel);
    // A session can be continued only by the program that holds it.
    const allowed = (target: Target): boolean =>
      !avoided.includes(canonicalModel(target.model)) && (!job.options?.resume || target.backend === job.lane.backend);
    const own = targetsOf(job.lane).filter((target, index) => index === 0 || allowed(target));
    const onlyRemembered: Target[] = [];

    for (const [index, target] of own.entries()) {
      const spent = !this.whyDead(target) && spentQuota(target);
      if (spent) {
        onlyRemembered.push(target);
        yield { target, skip: failureOf(spent) };
      } else {
        this.#seat(job, target);
        yield { target, hasFallback: own.slice(index + 1).some((next) => this.#usable(next)) };
      }
    }

    const tried = new Set(own.map(targetKey));
    for (;;) {
      const target = this.#bestStandIn(job, (lane) => allowed(lane) && !tried.has(targetKey(lane)));
      if (!target) break;
      tried.add(targetKey(target));
      this.#seat(job, target);
      // A prompt that defeats two models is not sent round the whole panel by every lane.
      if (policies[(yield { target }).kind].costly) break;
    }

    // The quota may have been topped up, and a memory must not lock the user out.
    for (const target of onlyRemembered) yield { target };
  }

  #usable(target: Target): boolean {
    return !this.whyDead(target) && !spentQuota(target);
  }

  #seatsOf(shard: number): Map<string, string> {
    const seats = this.#seats.get(shard) ?? new Map(this.#standIns.map(({ id, model }) => [id, canonicalModel(model)]));
    this.#seats.set(shard, seats);
    return seats;
  }

  #seat(job: Job<unknown>, target: Target): void {
    this.#seatsOf(job.shard).set(job.lane.id, canonicalModel(target.model));
  }

  /** Another vendor's first, since an outage is seldom one model's, then the model that fewest lanes are on. */
  #bestStandIn(job: Job<unknown>, eligible: (lane: Lane) => boolean): Target | undefined {
    const seated = [...this.#seatsOf(job.shard).values()];
    const sameVendor = (lane: Lane): number => Number(vendorOf(lane) === vendorOf(job.lane));
    const uses = (lane: Lane): number => seated.filter((model) => model === canonicalModel(lane.model)).length;
    const [best] = this.#standIns
      .filter((lane) => isReviewer(lane) && eligible(lane) && this.#usable(lane))
      .sort((a, b) => sameVendor(a) - sameVendor(b) || uses(a) - uses(b));
    return best && targetsOf(best)[0];
  }
}
