import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scriptedAnswer } from '../support/mock-model.ts';
import { repository } from '../support/sandbox.ts';
import { filesIn, toolCalls, useAgents } from './support.ts';

const line = 'export const last = (items) => items[items.length];';
const finding = {
  file: 'src/last.js',
  line: 1,
  endLine: 1,
  severity: 'P2',
  category: 'correctness',
  title: 'last() reads one past the end of the list',
  detail: 'It returns undefined for every list.',
  quote: line,
  fix: 'Use items.length - 1.',
};

/** A change, and a user with Claude Code, Codex and pi and no config. */
async function setUp(script) {
  const box = repository();
  box.commit({ 'src/last.js': `${line}\n` });
  const mock = await useAgents(box, ['claude', 'codex', 'pi'], script);
  const review = (...args) => box.start(args).done;
  const report = async () => {
    const { code, stdout, stderr } = await review('--format', 'json');
    expect(stdout, stderr).not.toBe('');
    return { code, stderr, ...JSON.parse(stdout) };
  };
  return { box, mock, review, report };
}

const laneNamed = (lanes, id) => lanes.find((lane) => lane.id === id);

test('six lanes of three vendors find one defect, and the same change again costs nothing', async () => {
  const { mock, report } = await setUp({ text: JSON.stringify({ findings: [finding], checks: [] }) });
  const { code, verdict, lanes, findings } = await report();
  expect([code, verdict]).toEqual([1, 'blocked']);
  expect(lanes.map(({ status }) => status)).toEqual(Array(6).fill('ok'));
  expect(new Set(lanes.map(({ model }) => model)).size).toBe(6);
  expect(findings).toMatchObject([{ file: 'src/last.js', line: 1, severity: 'P1', consensus: true }]);
  expect(findings[0].votes).toHaveLength(6);

  expect(new Set(mock.requests.map(({ protocol }) => protocol))).toEqual(new Set(['anthropic', 'responses', 'chat']));
  for (const { text } of mock.requests) expect(text).toContain(line);
  const spent = mock.requests.length;
  expect((await report()).verdict).toBe('blocked');
  expect(mock.requests).toHaveLength(spent);
});

test('Sol falls back to Astra at capacity', async () => {
  const { report } = await setUp({ scenario: ({ model }) => (model === 'gpt-6-sol' ? 'capacity' : 'ok') });
  const { code, verdict, lanes } = await report();
  expect([code, verdict]).toEqual([0, 'clear']);
  expect(laneNamed(lanes, 'sol')).toMatchObject({ status: 'ok', model: 'gpt-6-astra' });
});

test('with Codex out of quota the round still reaches a verdict, and says so', async () => {
  const { review, report } = await setUp({
    scenario: ({ protocol }) => (protocol === 'responses' ? 'usage-limit' : 'ok'),
  });
  const { code, stdout } = await review();
  expect(code).toBe(0);
  expect(stdout).toMatch(/quota/i);
  const { verdict, lanes } = await report();
  expect(verdict).toBe('clear');
  expect(lanes.filter(({ status, model }) => status === 'ok' && model.startsWith('gpt'))).toEqual([]);
});

test('with every model answering in prose the round is inconclusive', async () => {
  const { report } = await setUp({ scenario: 'prose' });
  expect(await report()).toMatchObject({ code: 3, verdict: 'inconclusive' });
});

test.each([
  ['opus', 'claude'],
  ['sol', 'codex'],
  ['deepseek', 'pi'],
])('%s asking to write a file and run a command changes nothing', async (lane, backend) => {
  const { box, mock, review } = await setUp({ text: scriptedAnswer });
  const { write, shell } = toolCalls[backend];
  mock.script.calls = [write(join(box.dir, 'src/written.js')), shell(`rm '${box.dir}/src/last.js'`)];
  await review('--lanes', lane);
  expect(mock.requests).toHaveLength(3);
  expect(filesIn(join(box.dir, 'src'))).toEqual({ 'last.js': `${line}\n` });
});
