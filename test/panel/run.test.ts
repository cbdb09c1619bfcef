import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { policies } from '../../src/panel/failures.ts';
import { spentQuotas } from '../../src/panel/quota.ts';
import { userDir } from '../../src/system/files.ts';
import { astra, deepseek, fable, jobsFor, opus, play, sol, useFakeTime } from './scripted.ts';

vi.mock('../../src/backends/index.ts');
useFakeTime();

const panel = [sol, astra, opus, fable, deepseek];
const codexSpent = (model) => (model.startsWith('gpt') ? { kind: 'quota' } : {});

describe('retries', () => {
  test('a passing failure is retried after growing pauses, and every attempt is counted', async () => {
    const { outcomes, calls, events } = await play(jobsFor([opus]), (_, n) => (n < 2 ? { kind: 'rate-limit' } : {}));
    expect(calls.map(({ at }) => at)).toEqual([0, 2, 6]);
    expect(outcomes).toMatchObject([{ ok: true, model: 'claude-opus-5-6', tokens: 30, costUsd: null, seconds: 7 }]);
    expect(outcomes[0].fallbackReason).toBeUndefined();
    expect(events.map(({ state }) => state).join(' ')).toBe('queued running retrying running retrying running ok');
  });

  test.each([
    ['rate-limit', 4],
    ['overloaded', 4],
    ['cut-stream', 3],
    ['error', 1],
    ['too-long', 1],
    ['quota', 1],
  ])('%s ends after %i calls', async (kind, expected) => {
    const { outcomes, calls } = await play(jobsFor([opus]), () => ({ kind }));
    expect(calls).toHaveLength(expected);
    expect(outcomes).toMatchObject([{ ok: false, failure: { kind, detail: 'so it says' } }]);
  });

  test('Retry-After is waited out, unless it is long', async () => {
    const limited = (retryAfterSeconds) => (model, n) =>
      model === 'gpt-6-sol' && n === 0 ? { kind: 'rate-limit', retryAfterSeconds } : {};
    expect((await play(jobsFor([sol]), limited(30))).calls[1]).toMatchObject({ model: 'gpt-6-sol', at: 31 });
    expect((await play(jobsFor([sol]), limited(900))).calls[1]).toMatchObject({ model: 'gpt-6-astra', at: 1 });
  });

  test('an unreadable answer is asked for once more, with a reminder', async () => {
    const { outcomes, calls } = await play(jobsFor([opus]), () => ({ text: 'babble' }));
    expect(calls.map(({ prompt }) => prompt)).toEqual([
      'opus 1',
      expect.stringMatching(/^opus 1\n.*could not be read/s),
    ]);
    expect(outcomes[0].failure).toEqual({ kind: 'unreadable', detail: 'it is prose' });
  });

  test('options that a backend cannot honour fail without a call', async () => {
    const { outcomes, calls } = await play(jobsFor([opus], 1, { options: { maxTurns: 3 } }));
    expect([outcomes[0].failure.detail, calls]).toEqual(['no turn limit', []]);
  });
});

describe('fallbacks', () => {
  test('Sol at capacity goes straight to Astra', async () => {
    const { outcomes, models } = await play(jobsFor([sol]), (model) =>
      model === 'gpt-6-sol' ? { kind: 'overloaded' } : {},
    );
    expect(models).toEqual(['gpt-6-sol', 'gpt-6-astra']);
    expect(outcomes).toMatchObject([{ model: 'gpt-6-astra', fallbackReason: 'gpt-6-sol: at capacity (so it says)' }]);
  });

  test('with Codex out of quota, its lanes spread over the other vendors', async () => {
    const { outcomes } = await play(jobsFor(panel), codexSpent, { standIns: panel });
    expect(outcomes.every(({ ok }) => ok)).toBe(true);
    expect(outcomes[0].model).not.toBe(outcomes[1].model);
    expect(outcomes[0].fallbackReason).toContain('out of quota');
  });

  test('neither a lower tier nor an unknown model stands in', async () => {
    const standIns = ['gpt-6-luna', 'sonnet', 'mine'].map((model) => ({ id: model, backend: 'api', model }));
    expect((await play(jobsFor([opus]), () => ({ kind: 'error' }), { standIns })).models).toEqual(['opus']);
  });

  test('avoided models are passed over under any name', async () => {
    const jobs = jobsFor([sol], 1, { avoidModels: ['openai/gpt-6-astra', 'claude-opus-5-6', 'fable'] });
    expect((await play(jobs, codexSpent, { standIns: panel })).models).toEqual(['gpt-6-sol', 'deepseek-v4-pro']);
  });

  test('a prompt that defeats a stand-in too goes no further', async () => {
    const { models, outcomes } = await play(jobsFor([opus]), () => ({ kind: 'error' }), { standIns: panel });
    expect(models).toEqual(['opus', 'gpt-6-sol']);
    expect(outcomes[0].failure.detail).toBe('so it says; then gpt-6-sol: error (so it says)');
  });

  test('a dead target is not tried again for each shard, but one bad shard does not condemn it', async () => {
    expect((await play(jobsFor([opus], 9), () => ({ kind: 'not-logged-in' }))).calls).toHaveLength(2);
    const { outcomes } = await play(jobsFor([opus], 9), (_, n) => (n === 0 ? { kind: 'error' } : {}));
    expect(outcomes.filter(({ ok }) => ok)).toHaveLength(8);
  });
});

describe('a spent quota', () => {
  const hours = (amount) => amount * 3_600_000;
  const spendSol = (resetsAt) =>
    play(jobsFor([sol]), (model) => (model === 'gpt-6-sol' ? { kind: 'quota', resetsAt } : {}));

  test.each([
    ['its reset', hours(50), hours(49), hours(2)],
    ['half an hour, when no reset is known', undefined, hours(0.4), hours(0.2)],
  ])('is remembered until %s', async (_, span, before, after) => {
    await spendSol(span && Date.now() + span);
    vi.advanceTimersByTime(before);
    const { models, outcomes } = await play(jobsFor([sol]));
    expect(models).toEqual(['gpt-6-astra']);
    expect(outcomes[0].fallbackReason).toMatch(/out of quota \(until 2027-01-0\d \d\d:\d\d UTC\)/);
    vi.advanceTimersByTime(after);
    expect((await play(jobsFor([sol]))).models).toEqual(['gpt-6-sol']);
  });

  test('never locks a lane out, and is forgotten once it answers', async () => {
    await play(jobsFor([astra]), codexSpent);
    expect(spentQuotas()).toHaveLength(1);
    expect((await play(jobsFor([astra]))).outcomes[0].ok).toBe(true);
    expect(spentQuotas()).toEqual([]);
  });

  test('is not stored for a command lane', async () => {
    await play(jobsFor([{ ...astra, backend: 'command' }]), codexSpent);
    expect(spentQuotas()).toEqual([]);
  });

  test.each(['', '{', 'null', '{"until":"9999-01-01"}'])('in a damaged file (%j) is ignored', async (text) => {
    await spendSol();
    const folder = join(userDir('STATE'), 'quota');
    writeFileSync(join(folder, readdirSync(folder)[0]), text);
    expect((await play(jobsFor([sol]))).models).toEqual(['gpt-6-sol']);
  });

  test('that cannot be stored does not stop the run', async () => {
    writeFileSync(userDir('STATE'), 'a file where the folder should be');
    expect((await spendSol()).outcomes[0].ok).toBe(true);
  });
});

describe('concurrency', () => {
  const startingAt = ({ calls }, time) => calls.filter(({ at }) => at === time).map(({ prompt }) => prompt);

  test('every lane starts at once, on two shards each, and only their prompts are built', async () => {
    const built = [];
    const run = await play(jobsFor([sol, astra, opus], 5, { prompt: () => String(built.push(Date.now())) }));
    expect(startingAt(run, 0)).toHaveLength(6);
    expect(built.filter((time) => time === built[0])).toHaveLength(6);
  });

  test('a limited backend serves its lanes in turn', async () => {
    const run = await play(jobsFor([opus, fable], 3), undefined, { concurrency: { claude: 1 } });
    expect(run.calls.map(({ prompt }) => prompt).join()).toBe('opus 1,fable 1,opus 2,fable 2,opus 3,fable 3');
    expect(run.ended).toBe(6);
  });

  test('DeepSeek through pi runs one at a time unless the config says otherwise', async () => {
    const jobs = jobsFor([deepseek, { ...deepseek, id: 'deepseek-2' }], 3);
    expect((await play(jobs)).ended).toBe(6);
    expect((await play(jobs, undefined, { concurrency: { pi: 6 } })).ended).toBe(1);
  });

  test('each outcome is handed over as it arrives', async () => {
    const arrivals = [];
    const start = Date.now();
    const onOutcome = ({ job }) => arrivals.push([job.lane.id, Date.now() - start]);
    await play(jobsFor([opus, fable]), (model) => ({ seconds: model === 'opus' ? 9 : 2 }), { onOutcome });
    expect(arrivals).toEqual([
      ['fable', 2000],
      ['opus', 9000],
    ]);
  });

  test('a callback that throws stops the rest and rejects', async () => {
    const onOutcome = vi.fn(() => {
      throw new Error('disk full');
    });
    const script = vi.fn((model) => ({ seconds: model === 'opus' ? 1 : 500 }));
    await expect(play(jobsFor([opus, sol], 4), script, { onOutcome, standIns: panel })).rejects.toThrow('disk full');
    expect([onOutcome.mock.calls.length, script.mock.calls.length]).toEqual([1, 4]);
  });
});

test('whatever goes wrong, each job ends once, in order, and only an answer is a success', async () => {
  const step = fc.record({
    seconds: fc.constantFrom(1, 700, 5000),
    kind: fc.option(fc.constantFrom(...Object.keys(policies)), { freq: 2 }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 1 }), fc.boolean(), async (steps, quorum) => {
      const jobs = jobsFor(panel, 3);
      let n = 0;
      const script = (_model, _earlier, { prompt }) => ({ ...steps[n++ % steps.length], text: prompt.split('\n')[0] });
      const { outcomes, events, calls } = await play(jobs, script, { standIns: panel, hasQuorum: () => quorum });
      expect(outcomes.map(({ job }) => job)).toEqual(jobs);
      expect(events.filter(({ state }) => state === 'ok' || state === 'failed')).toHaveLength(jobs.length);
      expect(outcomes.reduce((sum, { tokens }) => sum + tokens, 0)).toBe(calls.length * 10);
      for (const { ok, value, job, seconds } of outcomes) {
        expect(seconds).toBeLessThanOrEqual(3600);
        expect(value).toBe(ok ? job.prompt() : undefined);
      }
    }),
    { numRuns: 25 },
  );
});
