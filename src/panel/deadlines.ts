import type { Failure } from '../core/lane.ts';
import { formatSeconds } from '../report/units.ts';
import type { RunOptions } from './job.ts';

const patienceSeconds = 600;
const hardLimitSeconds = 3600;
/** A question left this long means that nobody is at the terminal. */
const answerSeconds = 120;

/** Returns a function that cancels. */
function after(seconds: number, action: () => void): () => void {
  // A longer delay would overflow and fire at once.
  const timer = setTimeout(action, Math.min(Math.max(seconds, 0) * 1000, 2 ** 31 - 1));
  return () => clearTimeout(timer);
}

/** One job's own running time. It stands still while the job is queued. */
export class Clock {
  readonly lane: string;
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;
  seconds = 0;
  overdue = false;
  /** Why the job was stopped. */
  stopped: Failure | undefined;
  readonly #limit: number;
  readonly #onOverdue: () => void;

  constructor(lane: string, limit: number, onOverdue: () => void) {
    this.lane = lane;
    this.#limit = limit;
    this.#onOverdue = onOverdue;
  }

  secondsLeft(): number {
    return this.#limit - this.seconds;
  }

  stop(detail: string): void {
    this.stopped ??= { kind: 'timeout', detail };
    this.#controller.abort();
  }

  async time<T>(work: () => Promise<T>): Promise<T> {
    const start = performance.now();
    const timers = [
      after(this.secondsLeft(), () => this.stop(`no answer within ${formatSeconds(this.#limit)}`)),
      after(patienceSeconds - this.seconds, () => {
        this.overdue = true;
        this.#onOverdue();
      }),
    ];
    try {
      return await work();
    } finally {
      for (const cancel of timers) cancel();
      this.seconds += (performance.now() - start) / 1000;
    }
  }

  /** Ends early when the job is stopped. */
  pause(seconds: number): Promise<void> {
    return this.time(async () => {
      if (this.stopped) return;
      await new Promise<void>((resolve) => {
        const end = (): void => {
          cancel();
          this.signal.removeEventListener('abort', end);
          resolve();
        };
        const cancel = after(seconds, end);
        this.signal.addEventListener('abort', end);
      });
    });
  }
}

type Options = Pick<RunOptions<unknown>, 'progress' | 'timeoutSeconds' | 'hasQuorum'>;

/** Watches the clocks of a run, and decides whether slow lanes are waited for. */
export class Deadlines {
  readonly #options: Options;
  readonly #clocks = new Set<Clock>();
  #choice: 'open' | 'wait' | 'finish';
  #question: AbortController | undefined;

  constructor(options: Options) {
    this.#options = options;
    this.#choice = options.timeoutSeconds === undefined ? 'open' : 'wait';
  }

  watch(lane: string): Clock {
    const clock = new Clock(lane, this.#options.timeoutSeconds ?? hardLimitSeconds, () => this.#review());
    this.#clocks.add(clock);
    return clock;
  }

  /** Call it once the job's outcome has been counted towards the quorum. */
  release(clock: Clock): void {
    this.#clocks.delete(clock);
    this.#review();
  }

  stopAll(): void {
    for (const clock of this.#clocks) clock.stop('the run was stopped');
  }

  #review(): void {
    if (this.#choice === 'wait') return;
    const slow = new Set<string>();
    for (const clock of this.#clocks) if (clock.overdue && !clock.stopped) slow.add(clock.lane);
    if (slow.size === 0) this.#question?.abort();
    if (slow.size === 0 || this.#question || !this.#options.hasQuorum?.()) return;
    if (this.#choice === 'open') return void this.#ask([...slow]);
    for (const clock of this.#clocks) {
      if (slow.has(clock.lane)) clock.stop('not waited for after ten minutes, as there was a quorum; --timeout waits');
    }
  }

  async #ask(lanes: string[]): Promise<void> {
    const question = new AbortController();
    this.#question = question;
    let unanswered = false;
    const cancel = after(answerSeconds, () => {
      unanswered = true;
      question.abort();
    });
    const text = `There is a quorum, and after ten minutes no answer from ${lanes.join(', ')}. Keep waiting?`;
    const wait = await this.#options.progress.confirm(text, question.signal);
    cancel();
    this.#question = undefined;
    // A question that was withdrawn, because the lanes answered, decides nothing.
    if (unanswered || !question.signal.aborted) this.#choice = wait ? 'wait' : 'finish';
    this.#review();
  }
}
