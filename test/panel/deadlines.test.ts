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

test('a lane that hangs costs the limit once', async () => {
  const hang = await play(jobsFor([opus], 8), slowOpus(9999), { timeoutSeconds: 30 });
  expect(hang.ended).toBe(30);
  expect(hang.outcomes[7].failure).toEqual({ kind: 'timeout', detail: 'no answer within 30s' });
});

test('a pause that would outlast the limit is not taken', async () => {
  const script = (model) => (model === 'gpt-6-sol' ? { kind: 'rate-limit', retryAfterSeconds: 100 } : {});
  const run = await play(jobsFor([sol]), script, { timeoutSeconds: 30 });
  expect(run).toMatchObject({ ended: 2, outcomes: [{ ok: true, model: 'gpt-6-astra' }] });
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
  expect(outcomes[0].failure.detail).toContain('then claude-fable-5-2: timed out');
  expect(outcomes[3]).toMatchObject({ model: 'claude-fable-5-2', ok: true });
});

const serial = { timeoutSeconds: 30, concurrency: { codex: 1 } };
const codexLanes = [...'abcdef'].map((id) => ({ id, backend: 'codex', model: id }));

test('a backend that hangs costs the limit twice, however many lanes and shards are queued behind it', async () => {
  const script = (model) => ({ seconds: model === 'opus' ? 0 : 9999 });
  const run = await play(jobsFor(codexLanes, 20), script, { ...serial, standIns: [opus] });
  expect(run.ended).toBeCloseTo(60, 0);
  expect(run.outcomes.filter(({ ok }) => ok)).toHaveLength(118);
});

test('a model that answers and then hangs costs it twice, and the rest of its queue is served', async () => {
  const script = (model, earlier) => ({ seconds: model === 'a' && earlier > 0 ? 9999 : 1 });
  const run = await play(jobsFor(codexLanes.slice(0, 2), 20), script, serial);
  expect(run.ended).toBe(1 + 2 * 30 + 20);
  expect(run.outcomes.slice(20).every(({ ok }) => ok)).toBe(true);
});

test('a fallback that hangs costs it once', async () => {
  const script = (model) => (model === 'gpt-6-sol' ? { kind: 'overloaded' } : { seconds: 9999 });
  const { models } = await play(jobsFor([sol], 20), script, serial);
  expect(models.filter((model) => model === 'gpt-6-astra')).toHaveLength(1);
});

test('models that hang side by side do not stop a sound one on their backend', async () => {
  const script = (model) => ({ seconds: model === 'a' ? 20 : 9999 });
  const { outcomes } = await play(jobsFor(codexLanes, 10), script, { timeoutSeconds: 30 });
  expect(outcomes.filter(({ ok }) => ok)).toHaveLength(10);
});
