import { expect, test, vi } from 'vitest';
import { astra, deepseek, fable, jobsFor, opus, play, sol, useFakeTime } from './scripted.ts';

vi.mock('../../src/backends/index.ts');
useFakeTime();

const slowOpus = (seconds) => (model) => ({ seconds: model === 'opus' ? seconds : 5 });
const hasQuorum = () => true;
const neverAnswers = (signal) => new Promise((resolve) => signal.addEventListener('abort', () => resolve(false)));
const jobs = jobsFor([astra, opus]);

test('unattended, with a quorum, a slow lane and its queued shards are dropped at ten minutes', async () => {
  const run = await play(jobsFor([astra, opus], 5), slowOpus(9999), { hasQuorum, standIns: [astra] });
  expect(run.ended).toBe(600);
  expect(run.questions).toEqual([{ question: expect.stringContaining('from opus.'), at: 600 }]);
  expect(run.outcomes.map(({ failure }) => failure?.kind)).toEqual([...Array(5), ...Array(5).fill('timeout')]);
});

test('yes waits, without asking again, up to the hour', async () => {
  const options = { hasQuorum, confirm: async () => true };
  expect(await play(jobs, slowOpus(3000), options)).toMatchObject({ ended: 3000, questions: [{ at: 600 }] });
  expect((await play(jobs, slowOpus(9999), options)).ended).toBe(3600);
});

test('without a quorum nobody is asked, until a later outcome makes one', async () => {
  let answers = 0;
  const script = (model) => ({ seconds: model === 'opus' ? 9999 : 800 });
  const run = await play(jobs, script, { onOutcome: () => answers++, hasQuorum: () => answers > 0 });
  expect(run).toMatchObject({ ended: 800, questions: [{ at: 800 }], outcomes: [{ ok: true }, { ok: false }] });
});

test('the question is withdrawn when the lane answers, and lapses after two minutes', async () => {
  const options = { hasQuorum, confirm: neverAnswers };
  expect(await play(jobs, slowOpus(650), options)).toMatchObject({ ended: 650, outcomes: [{}, { ok: true }] });
  expect(await play(jobs, slowOpus(9999), options)).toMatchObject({ ended: 720, outcomes: [{}, { ok: false }] });
});

test('time in the queue does not count', async () => {
  const run = await play(jobsFor([deepseek], 10), () => ({ seconds: 500 }), { hasQuorum });
  expect(run).toMatchObject({ ended: 5000, questions: [] });
  expect(run.outcomes.every(({ ok, seconds }) => ok && seconds === 500)).toBe(true);
});

test.each([2000, 1e10])('a timeout of %d seconds means that the user wants to wait', async (timeoutSeconds) => {
  expect(await play(jobs, slowOpus(1500), { hasQuorum, timeoutSeconds })).toMatchObject({ ended: 1500, questions: [] });
});

test('the limit covers fallbacks and pauses, and a lane that hangs costs it once', async () => {
  const hang = await play(jobsFor([opus], 8), slowOpus(9999), { timeoutSeconds: 30 });
  expect(hang.ended).toBe(30);
  expect(hang.outcomes[7].failure).toEqual({ kind: 'timeout', detail: 'no answer within 30s' });
  const pause = await play(jobsFor([sol]), () => ({ kind: 'rate-limit', retryAfterSeconds: 100 }), {
    timeoutSeconds: 30,
  });
  expect(pause).toMatchObject({ ended: 30, models: ['gpt-6-sol'], outcomes: [{ failure: { kind: 'timeout' } }] });
});

test('a stand-in that ran out of borrowed time still serves its own lane', async () => {
  const script = (model) => (model === 'opus' ? { seconds: 20, kind: 'error' } : { seconds: 25 });
  // Two jobs fill the lane, so that its third begins after the borrowed call has timed out.
  const [own] = jobsFor([fable]);
  const busy = {
    ...own,
    lane: { ...fable, model: 'other' },
    read: () => new Promise((done) => setTimeout(done, 9000)),
  };
  const options = { timeoutSeconds: 30, standIns: [fable] };
  const { outcomes } = await play([...jobsFor([opus]), busy, busy, own], script, options);
  expect(outcomes[0]).toMatchObject({ model: 'claude-fable-5-2', failure: { kind: 'timeout' } });
  expect(outcomes[3]).toMatchObject({ model: 'claude-fable-5-2', ok: true });
});
