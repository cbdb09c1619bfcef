import { Attempts, type Shared } from './attempts.ts';
import { Deadlines } from './deadlines.ts';
import type { Job, Outcome, RunOptions } from './job.ts';
import { createLimits } from './limits.ts';
import { Router } from './routes.ts';

export type { Job, Outcome, RunOptions } from './job.ts';

/** Every lane's first job, then every lane's second, so that a limited backend serves its lanes in turn. */
function inTurn<T>(jobs: Job<T>[]): { job: Job<T>; index: number }[] {
  const taken = new Map<string, number>();
  return jobs
    .map((job, index) => {
      const turn = taken.get(job.lane.id) ?? 0;
      taken.set(job.lane.id, turn + 1);
      return { job, index, turn };
    })
    .sort((a, b) => a.turn - b.turn);
}

/** One outcome a job, in the jobs' order. It rejects only when a callback throws, and then once every call has ended. */
export async function runJobs<T>(jobs: Job<T>[], options: RunOptions<T>): Promise<Outcome<T>[]> {
  const { standIns, concurrency, progress, workspace } = options;
  const shared: Shared = { router: new Router(standIns), limits: createLimits(concurrency), progress, workspace };
  const deadlines = new Deadlines(options);
  const outcomes: Outcome<T>[] = [];
  const errors: unknown[] = [];

  const running = inTurn(jobs).map(({ job, index }) => {
    const clock = deadlines.watch(job.lane.id);
    const attempts = new Attempts(job, clock, shared);
    return shared.limits.ofLane(job.lane)(async () => {
      try {
        const outcome = await attempts.run();
        outcomes[index] = outcome;
        if (errors.length === 0) options.onOutcome?.(outcome);
      } catch (error) {
        errors.push(error);
        deadlines.stopAll();
      }
      deadlines.release(clock);
    });
  });
  await Promise.all(running);
  if (errors.length > 0) throw errors[0];
  return outcomes;
}
