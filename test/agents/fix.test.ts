import { expect, test } from 'vitest';
import { runProgram } from '../../src/system/process.ts';
import { change } from '../patches/support.ts';
import { repository } from '../support/sandbox.ts';
import { targets, useAgents, writeHome } from './support.ts';

const [broken, mended] = ['exports.sum = (a, b) => a - b;', 'exports.sum = (a, b) => a + b;'];
const files = { 'sum.js': `${broken}\n`, 'app.css': 'a {}\n' };
const patch = `\`\`\`diff\n${change('sum.js', broken, mended)}${change('app.css', 'a {}', 'b {}')}\`\`\``;
const roleIn = ({ text }) => /as the (\w+) writer|You are the (lead)/.exec(text)?.slice(1).join('');

/** The default writers and one reviewer, all real CLIs. `review` gives the reviewer's scripted answer. */
async function setUp(box, review) {
  const config = { lanes: [{ id: 'sol', ...targets.codex }], checks: ['grep -q "a + b" sum.js'] };
  writeHome(box, { '.config/cross-review/config.json': config });
  const text = (request) =>
    roleIn(request) ? patch : JSON.stringify({ findings: [], checks: [], ...review(request) });
  return useAgents(box, ['claude', 'codex', 'gemini'], { text });
}

test('fix drafts with Gemini and Codex, and refines with Claude', async () => {
  const box = repository();
  box.commit(files);
  const findings = [
    { file: 'sum.js', line: 1, severity: 'P1', title: 'It subtracts' },
    { file: 'app.css', line: 1, severity: 'P2', title: 'The wrong selector' },
  ];
  const mock = await setUp(box, ({ text }) => {
    const checks = [...text.matchAll(/^\[(\w{4})\] /gm)].map(([, id]) => ({
      id,
      status: 'fixed',
      reason: 'Scripted.',
    }));
    return text.includes(mended) ? { checks } : { findings };
  });
  const { code, stderr } = await box.start(['fix', '--yes']).done;
  expect([code, box.read('sum.js'), box.read('app.css')], stderr).toEqual([0, `${mended}\n`, 'b {}\n']);
  const writers = Object.fromEntries(mock.requests.filter(roleIn).map((each) => [roleIn(each), each.protocol]));
  expect(writers).toEqual({ frontend: 'gemini', backend: 'responses', lead: 'anthropic' });
});

test("execute resumes the plan's session for the writer alone, and does without a lost one", async () => {
  const box = repository(files);
  const mock = await setUp(box, () => ({}));
  const options = { cwd: box.dir, env: box.env, input: 'EARLIER-WORDS' };
  const earlier = await runProgram('codex', ['exec', '--json', '-m', 'gpt-6-sol', '-'], options);
  const [, id] = /"thread_id":"(.+?)"/.exec(earlier.stdout);
  mock.requests.length = 0;
  const plan = `Mend sum.js and app.css.\nCODEX_SESSION: ${id}\nGEMINI_SESSION: 00000000-lost`;
  const { code, stderr } = await box.start(['execute', plan, '--yes']).done;
  expect([code, box.read('sum.js'), stderr]).toEqual([0, `${mended}\n`, expect.stringContaining('starts afresh')]);
  expect(mock.requests.filter(({ text }) => text.includes('EARLIER-WORDS')).map(roleIn)).toEqual(['backend']);
  expect(new Set(mock.requests.map(roleIn))).toEqual(new Set(['frontend', 'backend', 'lead', undefined]));
});
