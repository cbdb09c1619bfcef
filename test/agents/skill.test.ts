import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { repository } from '../support/sandbox.ts';
import { useAgents } from './support.ts';

const pi = ['pi', '-p', '--provider', 'deepseek', '--model', 'deepseek-v4-pro'];
const agents = {
  claude: { command: ['claude', '-p'], invocation: '/cross-review' },
  codex: { command: ['codex', 'exec', '--model', 'gpt-6-sol'], invocation: '$cross-review' },
  pi: { command: pi, invocation: '/skill:cross-review', trust: ['--approve'] },
  'pi-old': { command: pi, invocation: '/skill:cross-review' },
};
const body = 'cross-review status --wait --timeout 100';

/** Starts an agent as a user would, and returns all that it sent to the model. */
async function type(box, mock, [program, ...args], prompt) {
  const child = spawn(program, [...args, prompt], { cwd: box.dir, env: box.env, stdio: ['ignore', 'ignore', 'pipe'] });
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  expect(code, stderr).toBe(0);
  return mock.requests
    .splice(0)
    .map((request) => request.text)
    .join('\n');
}

describe.each(Object.entries(agents))('%s', (name, { command, invocation, trust = [] }) => {
  test("lists the user's skill, and loads it when it is called", async () => {
    const box = repository();
    const mock = await useAgents(box, [name], { text: 'Done.' });
    box.run(['skill', 'install']);
    const idle = await type(box, mock, command, 'Hello');
    expect(idle).toMatch(/Run one round of cross-review|cross-review\/SKILL\.md/);
    expect(idle).not.toContain(body);
    const called = await type(box, mock, command, `${invocation} the locking`);
    expect(called).toContain(body);
    expect(called).toContain('the locking');
  });

  test("loads the project's skill", async () => {
    const box = repository();
    const mock = await useAgents(box, [name], { text: 'Done.' });
    box.run(['skill', 'install', '--project']);
    expect(await type(box, mock, [...command, ...trust], invocation)).toContain(body);
  });
});

test.each([
  ['claude', 'CLAUDE_CONFIG_DIR', null],
  ['codex', 'CODEX_HOME', '.codex'],
  ['pi', 'PI_CODING_AGENT_DIR', '.pi/agent'],
])('%s finds the skill when %s is set', async (name, variable, usual) => {
  const box = repository();
  const mock = await useAgents(box, [name], { text: 'Done.' });
  box.env[variable] = join(box.root, 'moved');
  if (usual) box.exec('mv', [join(box.home, usual), box.env[variable]]);
  else mkdirSync(box.env[variable]);
  box.run(['skill', 'install']);
  expect(await type(box, mock, agents[name].command, agents[name].invocation)).toContain(body);
});
