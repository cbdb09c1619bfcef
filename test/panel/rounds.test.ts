import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startMock } from '../support/mock-model.ts';
import { repository } from '../support/sandbox.ts';

/** The default panel on two providers' keys, both served by one mock. */
async function panel(script) {
  const [box, mock] = [repository(), await startMock(script)];
  for (const name of ['OPENAI', 'ANTHROPIC'])
    Object.assign(box.env, { [`${name}_BASE_URL`]: mock.url, [`${name}_API_KEY`]: 'dummy' });
  const round = async (code) => {
    writeFileSync(join(box.dir, 'a.js'), code);
    mock.requests.length = 0;
    const { stdout, stderr } = await box.start(['--format', 'json']).done;
    return { ...JSON.parse(stdout), stderr, asked: mock.requests.map(({ model }) => model) };
  };
  return { mock, round };
}

test('a spent quota is stood in for, and costs the next round no call', async () => {
  const { mock, round } = await panel({ scenario: ({ protocol }) => (protocol === 'responses' ? 'quota' : 'ok') });
  const first = await round('one();\n');
  expect(first.stderr).toContain(`Sending the code to ${new URL(mock.url).host} `);
  const second = await round('two();\n');
  expect([first.verdict, second.verdict]).toEqual(['clear', 'clear']);
  expect(second.asked).toEqual(Array(6).fill(expect.stringMatching(/^claude-/)));
  expect(second.lanes[0]).toMatchObject({ id: 'sol', reason: expect.stringContaining('out of quota') });
});

test('when nobody answers, each lane is reported with its own model and its own trouble', async () => {
  const { round } = await panel({ scenario: ({ protocol }) => (protocol === 'responses' ? 'quota' : '401') });
  const { verdict, lanes } = await round('one();\n');
  expect(verdict).toBe('inconclusive');
  expect(lanes.slice(0, 2)).toMatchObject([
    { model: 'gpt-6-sol', failure: 'quota' },
    { model: 'claude-opus-5-6', failure: 'not-logged-in' },
  ]);
});
