import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { columns } from '../../../src/report/columns.ts';
import { Board } from '../../../src/report/progress/board.ts';
import { frameOf } from '../../../src/report/progress/frame.ts';
import { createProgress } from '../../../src/report/progress/index.ts';
import { liveProgress } from '../../../src/report/progress/live.ts';
import { createScreen } from '../../../src/report/progress/screen.ts';

const lane = (state, more = {}) => ({
  type: 'lane',
  lane: 'sol',
  model: 'gpt-6-sol',
  task: 'review',
  shard: 1,
  state,
  seconds: 0,
  ...more,
});
const busy = { failure: 'overloaded', reason: 'try\nlater' };
const events = [
  {
    type: 'start',
    round: 2,
    description: 'feature against main',
    shards: 2,
    lanes: [{ id: 'sol' }],
    providers: ['OpenAI'],
  },
  lane('queued'),
  lane('running'),
  lane('retrying', busy),
  lane('retrying', { ...busy, shard: 2 }),
  lane('ok', { model: 'gpt-6-astra', seconds: 75, tokens: 52_000, costUsd: 0.4 }),
  { type: 'consensus', severity: 'P1', title: 'Wipes \x1b[2J it', file: 'a.ts', line: 3, lanes: ['sol', 'opus'] },
];

function capture(stream) {
  const write = vi.spyOn(process[stream], 'write').mockReturnValue(true);
  return () => write.mock.calls.map(([text]) => text).join('');
}

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

test('piped, it prints plain lines and nobody is there to ask', async () => {
  const [stderr, progress] = [capture('stderr'), createProgress('auto')];
  for (const event of events) progress.emit(event);
  expect(await progress.confirm('Wait?')).toBe(false);
  expect(stderr().split('\n')).toEqual([
    'Round 2: feature against main',
    'Sending the code to OpenAI (1 lane, 2 shards each).',
    'sol (gpt-6-sol, shard 1/2): at capacity (try later); still trying',
    'sol (gpt-6-astra, shard 1/2): answered in 1m 15s, 52k tokens, $0.40',
    'P1 a.ts:3 Wipes \\u001b[2J it (sol, opus agree)',
    '',
  ]);
});

test('piped, the shards that one trouble kept from being sent take one line', () => {
  const [stderr, progress] = [capture('stderr'), createProgress('auto')];
  for (const shard of [1, 2, 3]) progress.emit(lane('failed', { failure: 'timeout', shard }));
  expect(stderr().match(/timed out/g)).toHaveLength(1);
});

test('ndjson is each event as it is, one a line', () => {
  const [stdout, progress] = [capture('stdout'), createProgress('ndjson')];
  for (const event of events) progress.emit(event);
  expect(
    stdout()
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual(events);
});

test('the live display names the providers at once, and leaves no timer', () => {
  vi.useFakeTimers();
  const [stderr, progress] = [capture('stderr'), liveProgress()];
  for (const event of events.slice(0, 3)) progress.emit(event);
  expect(stderr()).toContain('Sending the code to OpenAI');
  expect(vi.getTimerCount()).toBe(1);
  progress.close();
  expect(vi.getTimerCount()).toBe(0);
});

test('a frame is replaced from where it ended, wherever an Enter has left the cursor', () => {
  const written = [];
  const screen = createScreen({ columns: 80, hasColors: () => false, on() {}, write: (text) => written.push(text) });
  const board = new Board();
  board.update(lane('running'));
  screen.draw(board.rows());
  expect(written.splice(0).at(-1).endsWith('\x1b7')).toBe(true);
  screen.clear();
  expect(written.splice(0)[0]).toBe('\x1b8');
  // What was printed since must stay.
  screen.draw(board.rows());
  expect(written).not.toContain('\x1b8');
});

test('a row sums up its shards, counting time that overlaps once', () => {
  vi.useFakeTimers();
  const board = new Board();
  for (const shard of [1, 2]) board.update(lane('running', { shard }));
  vi.advanceTimersByTime(65_000);
  board.update(lane('ok', { tokens: 1200, costUsd: 0.5 }));
  const frame = (width) => frameOf(board.rows(), { columns: width, colour: false, tick: 0 });
  expect(frame(120)).toBe('⠋ sol  gpt-6-sol  running   1/2  1m 05s  1.2k tokens  $0.50');
  expect(frame(30)).toBe('⠋ sol  gpt-6-sol  1/2  1m 05s');
});

test('a frame has one inert line a lane, and fits any terminal', () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', '界', '\n', '\x1b', '\t'), maxLength: 60, size: 'max' });
  fc.assert(
    fc.property(
      fc.array(fc.tuple(text, text, text), { minLength: 1 }),
      fc.integer({ min: 4, max: 200 }),
      (lanes, width) => {
        const board = new Board();
        for (const [id, model, reason] of lanes)
          board.update(lane('failed', { lane: id, model, reason, failure: 'error' }));
        const frame = frameOf(board.rows(), { columns: width, colour: false, tick: 0 });
        expect(stripVTControlCharacters(frame)).toBe(frame);
        expect(frame.split('\n')).toHaveLength(board.rows().length);
        for (const line of frame.split('\n')) expect(columns(line)).toBeLessThan(width);
      },
    ),
  );
});
