import { loadBackend } from '../backends/index.ts';
import { mayWrite } from '../backends/run.ts';
import { UnreadableAnswer } from '../core/errors.ts';
import type { LaneState, Progress } from '../core/events.ts';
import type { Failure, Target, Usage } from '../core/lane.ts';
import { sumKnown } from '../core/usage.ts';
import type { Clock } from './deadlines.ts';
import { describeFailure, pauseAfter } from './failures.ts';
import type { Job, Outcome, Result } from './job.ts';
import type { Limits } from './limits.ts';
import { canonicalModel } from './models.ts';
import type { Route, Router } from './routes.ts';

/** What the jobs of one run share. */
export interface Shared {
  router: Router;
  limits: Limits;
  progress: Progress;
  workspace: string | null;
}

const reminder =
  '\n\nAn earlier answer to this could not be read. Answer in full, in exactly the form asked for above.\n';

/** Takes one job through its retries, fallbacks and stand-ins. */
export class Attempts<T> {
  readonly #job: Job<T>;
  readonly #clock: Clock;
  readonly #shared: Shared;
  #model: string;
  /** A call that may write has begun, and may have left its files half changed. */
  #touchedFiles = false;
  #usage: Usage = { tokens: null, costUsd: null };

  constructor(job: Job<T>, clock: Clock, shared: Shared) {
    this.#job = job;
    this.#clock = clock;
    this.#shared = shared;
    this.#model = canonicalModel(job.lane.model);
    this.#emit('queued');
  }

  async run(): Promise<Outcome<T>> {
    const result = await this.#followRoutes();
    this.#emit(result.ok ? 'ok' : 'failed', result.ok ? undefined : result.failure);
    return { job: this.#job, model: this.#model, seconds: this.#seconds(), ...this.#usage, ...result };
  }

  async #followRoutes(): Promise<Result<T>> {
    const routes = this.#shared.router.routes(this.#job);
    const asked = this.#model;
    let route = routes.next().value as Route;
    let first: Failure | undefined;
    for (;;) {
      this.#model = canonicalModel(route.target.model);
      const result: Result<T> = route.skip ? { ok: false, failure: route.skip } : await this.#persist(route);
      const cause = this.#model !== asked || route.target.backend !== this.#job.lane.backend ? first : undefined;
      if (result.ok) return cause ? { ...result, fallbackReason: `${asked}: ${describeFailure(cause)}` } : result;
      const { failure } = result;
      first ??= failure;
      const next = this.#clock.stopped || this.#touchedFiles ? undefined : routes.next(failure).value;
      if (!next) {
        const once = this.#touchedFiles ? '; a step that may write is not tried again' : '';
        // With no answer at all, the lane's own model and trouble are what the user has to mend.
        const spare = cause ? `; then ${this.#model}: ${describeFailure(failure)}` : '';
        this.#model = asked;
        const shown = cause ?? failure;
        const detail = spare || once ? shown.detail.replace(/\.$/, '') + spare + once : shown.detail;
        return { ok: false, failure: { ...shown, detail } };
      }
      this.#emit('retrying', failure);
      route = next;
    }
  }

  /** Tries one target for as long as its failures may pass. */
  async #persist({ target, hasFallback = false }: Route): Promise<Result<T>> {
    const earlier: Failure[] = [];
    for (;;) {
      const remind = earlier.some(({ kind }) => kind === 'unreadable');
      const result = await this.#shared.limits.ofTarget(target)(() => this.#attempt(target, remind));
      if (result.ok || this.#touchedFiles) return result;
      const pause = pauseAfter(result.failure, earlier, hasFallback);
      if (pause === undefined || pause >= this.#clock.secondsLeft()) return result;
      earlier.push(result.failure);
      this.#emit('retrying', result.failure);
      await this.#clock.pause(pause);
    }
  }

  async #attempt(target: Target, remind: boolean): Promise<Result<T>> {
    const { router } = this.#shared;
    // Either may have come about while this call was queued.
    const known = this.#clock.stopped ?? router.whyDead(target);
    if (known) return { ok: false, failure: known };
    const [before, timedOut] = [this.#clock.seconds, router.hangs.watch(target)];
    const result = await this.#call(target, remind);
    if (result.ok) router.succeeded(target);
    else if (result.failure.kind !== 'timeout') router.failed(target, result.failure);
    else timedOut(result.failure, this.#clock.seconds > before ? 1 - before / this.#clock.seconds : 0);
    return result;
  }

  async #call(target: Target, remind: boolean): Promise<Result<T>> {
    const { task, schema, options = {} } = this.#job;
    const { workspace } = this.#shared;
    const { signal } = this.#clock;
    const backend = await loadBackend(target.backend);
    const refusal = backend.unsupported(options);
    if (refusal) return { ok: false, failure: { kind: 'error', detail: refusal } };

    const readsFiles = backend.readsFiles && workspace !== null;
    const prompt = (await this.#job.prompt({ readsFiles })) + (remind ? reminder : '');
    if (this.#clock.stopped) return { ok: false, failure: this.#clock.stopped };
    this.#emit('running');
    this.#touchedFiles = mayWrite(options);
    const reply = await this.#clock.time(() =>
      backend.call({ ...options, target, task, prompt, schema, workspace, signal }),
    );
    this.#usage = {
      tokens: sumKnown([this.#usage.tokens, reply.tokens]),
      costUsd: sumKnown([this.#usage.costUsd, reply.costUsd]),
    };
    if (!reply.ok) return { ok: false, failure: this.#clock.stopped ?? reply.failure };
    this.#model = canonicalModel(reply.model);
    try {
      return { ok: true, value: await this.#job.read(reply.text) };
    } catch (error) {
      if (!(error instanceof UnreadableAnswer)) throw error;
      return { ok: false, failure: { kind: 'unreadable', detail: error.message } };
    }
  }

  #seconds(): number {
    return Math.round(this.#clock.seconds * 1000) / 1000;
  }

  #emit(state: LaneState, failure?: Failure): void {
    const { lane, task, shard } = this.#job;
    this.#shared.progress.emit({
      type: 'lane',
      lane: lane.id,
      model: this.#model,
      task,
      shard,
      state,
      seconds: this.#seconds(),
      ...this.#usage,
      ...(failure && { failure: failure.kind, reason: failure.detail }),
    });
  }
}
