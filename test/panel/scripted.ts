import { afterEach, beforeEach, expect, vi } from 'vitest';
import { loadBackend } from '../../src/backends/index.ts';
import { UnreadableAnswer } from '../../src/core/errors.ts';
import { runJobs } from '../../src/panel/run.ts';
import { tempDir } from '../support/temp.ts';

/** For test files that mock the backends. Ten minutes pass at once, and no run may leave a timer behind. */
export function useFakeTime() {
  beforeEach(() => {
    vi.useFakeTimers({ now: Date.UTC(2027, 0, 1) });
    vi.stubEnv('XDG_STATE_HOME', tempDir());
  });
  afterEach(() => {
    expect(vi.getTimerCount()).toBe(0);
    vi.useRealTimers();
    vi.unstubAllEnvs();
  });
}

export const sol = {
  id: 'sol',
  backend: 'codex',
  model: 'gpt-6-sol',
  fallback: [{ backend: 'codex', model: 'gpt-6-astra' }],
};
export const astra = { id: 'astra', backend: 'codex', model: 'gpt-6-astra' };
export const opus = { id: 'opus', backend: 'claude', model: 'opus' };
export const fable = { id: 'fable', backend: 'claude', model: 'fable' };
export const deepseek = { id: 'deepseek', backend: 'pi', provider: 'deepseek', model: 'deepseek-v4-pro' };

function read(text) {
  if (text === 'babble') throw new UnreadableAnswer('it is prose');
  return text;
}

export function jobsFor(lanes, shards = 1, extra = {}) {
  return lanes.flatMap((lane) =>
    Array.from({ length: shards }, (_, n) => ({
      lane,
      task: 'review',
      shard: n + 1,
      prompt: () => `${lane.id} ${n + 1}`,
      read,
      ...extra,
    })),
  );
}

/** `script(model, earlierCalls, call)` gives `{ seconds, text }` or `{ seconds, kind }`. By default a call answers in a second. */
export async function play(jobs, script = () => {}, { confirm = async () => false, ...options } = {}) {
  const [calls, events, questions] = [[], [], []];
  const start = Date.now();
  const now = () => (Date.now() - start) / 1000;
  vi.mocked(loadBackend).mockResolvedValue({
    readsFiles: true,
    unsupported: ({ maxTurns }) => maxTurns && 'no turn limit',
    call(call) {
      const { model } = call.target;
      const earlier = calls.filter((each) => each.model === model).length;
      const { seconds = 1, text = 'fine', ...failure } = script(model, earlier, call) ?? {};
      calls.push({ model, prompt: call.prompt, at: now() });
      const usage = { tokens: 10, costUsd: null };
      const reply = failure.kind
        ? { ok: false, failure: { detail: 'so it says', ...failure } }
        : { ok: true, text, model };
      return new Promise((resolve) => {
        const timer = setTimeout(() => resolve({ ...reply, ...usage }), seconds * 1000);
        call.signal.addEventListener('abort', () => {
          clearTimeout(timer);
          resolve({ ok: false, failure: { kind: 'timeout', detail: 'stopped' }, ...usage });
        });
      });
    },
  });
  const progress = {
    emit: (event) => events.push(event),
    confirm(question, signal) {
      questions.push({ question, at: now() });
      return confirm(signal);
    },
  };
  let ended: number | undefined;
  const running = runJobs(jobs, { standIns: [], concurrency: {}, workspace: null, progress, ...options });
  const end = () => (ended = now());
  running.then(end, end);
  for (await vi.advanceTimersByTimeAsync(0); ended === undefined; ) await vi.advanceTimersToNextTimerAsync();
  return { outcomes: await running, calls, models: calls.map(({ model }) => model), events, questions, ended };
}
