import type { Readiness } from '../backends/backend.ts';
import type { BackendCheck, LaneCheck, Problem } from '../core/checkup.ts';
import { type BackendName, backendNames, type Failure, type Lane, type Target } from '../core/lane.ts';
import { bestTarget, isReady, type Probe, waysByVendor } from './access.ts';
import { describeFailure } from './failures.ts';
import type { Job, RunOptions } from './job.ts';
import { canonicalModel } from './models.ts';
import { failureOf, forgetQuota, spentQuota } from './quota.ts';
import { runJobs } from './run.ts';
import { targetsOf } from './targets.ts';

async function checkBackend(name: BackendName, probe: Probe): Promise<BackendCheck> {
  // DeepSeek comes first: it has no CLI of its own, so it is the login most worth suggesting for these.
  const ways = waysByVendor
    .flat()
    .filter((way) => way.backend === name)
    .sort((a, b) => Number(b.vendor === 'deepseek') - Number(a.vendor === 'deepseek'));
  const states = await Promise.all(ways.map((way) => probe(bestTarget(way, 'reviewer'))));
  const providers = ways.flatMap((way, index) => (isReady(states[index] as Readiness) && way.provider) || []);
  return { name, ...(states.find(isReady) ?? (states[0] as Readiness)), providers: [...new Set(providers)] };
}

export function checkBackends(probe: Probe): Promise<BackendCheck[]> {
  return Promise.all(backendNames.filter((name) => name !== 'command').map((name) => checkBackend(name, probe)));
}

function problemOf(failure: Failure, { backend }: Target): Problem {
  const remedies: Partial<Record<Failure['kind'], string>> = {
    quota: 'wait or top it up; cross-review doctor --live checks again',
    'not-logged-in': backend === 'api' ? 'set a valid key' : `renew the login or key that ${backend} uses`,
    'unknown-model': `correct the lane's "model", or update ${backend}`,
  };
  return {
    text: describeFailure(failure),
    remedy: remedies[failure.kind] ?? 'try again with cross-review doctor --live',
  };
}

/** What can be said without spending. */
export async function checkLane(lane: Lane, probe: Probe): Promise<LaneCheck> {
  const states = await Promise.all(
    targetsOf(lane).map(async (target) => {
      const [readiness, spent] = [await probe(target), spentQuota(target)];
      const problem = readiness.problem ?? (spent && problemOf(failureOf(spent), target));
      return { model: canonicalModel(target.model), usable: isReady(readiness) && !spent, problem };
    }),
  );
  return {
    id: lane.id,
    backend: lane.backend,
    model: canonicalModel(lane.model),
    fallback: states.slice(1).map(({ model }) => model),
    answers: states.find(({ usable }) => usable)?.model ?? null,
    problem: states[0]?.problem,
  };
}

const liveTimeoutSeconds = 120;

/** Sends one tiny prompt a lane, with no code in it. */
export async function tryLanes(
  lanes: Lane[],
  probe: Probe,
  options: Pick<RunOptions<unknown>, 'concurrency' | 'progress'>,
): Promise<LaneCheck[]> {
  // A quota that is still spent is remembered again.
  for (const target of lanes.flatMap(targetsOf)) forgetQuota(target);
  const checks = await Promise.all(lanes.map((lane) => checkLane(lane, probe)));
  const prompt = (): string => 'This is a connection test. Use no tools, and answer with exactly: {"findings": []}\n';
  const jobs = lanes.map((lane): Job<string> => ({ lane, task: 'doctor', shard: 1, prompt, read: String }));
  const outcomes = await runJobs(jobs, {
    ...options,
    standIns: [],
    workspace: null,
    timeoutSeconds: liveTimeoutSeconds,
  });
  return outcomes.map((outcome, index) => {
    const check = checks[index] as LaneCheck;
    if (!outcome.ok)
      return { ...check, answers: null, problem: check.problem ?? problemOf(outcome.failure, outcome.job.lane) };
    const { model, seconds, fallbackReason } = outcome;
    const problem = fallbackReason
      ? (check.problem ?? { text: fallbackReason, remedy: 'none needed while the fallback answers' })
      : undefined;
    return { ...check, answers: model, seconds, problem };
  });
}
