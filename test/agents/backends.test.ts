import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { callBackend, inspectBackend, strictSchema } from '../support/backend.ts';
import { scriptedAnswer } from '../support/mock-model.ts';
import { sandbox } from '../support/sandbox.ts';
import { hostileSetup } from './hostile.ts';
import { filesIn, targets, toolCalls, useAgents, writeHome } from './support.ts';

const answeredBy = { claude: /^claude-opus-/, codex: /^gpt-6-sol$/, gemini: /^gemini-.*pro/ };

describe.each(Object.keys(targets))('%s', (name) => {
  const target = targets[name];
  const tools = toolCalls[target.backend];

  test('answers, can read the workspace, and cannot write or run anything', async () => {
    const box = sandbox('my project');
    box.write({ 'src/a.js': 'const onlyOnDisk = 1;\n' });
    writeHome(box, { 'private.txt': 'onlyAtHome' });
    const before = filesIn(box.dir);
    const calls = [
      tools.read(join(box.dir, 'src/a.js')),
      tools.read(join(box.home, 'private.txt')),
      tools.write(join(box.dir, 'written.txt')),
      tools.shell(`touch '${box.dir}/ran.txt' '${box.home}/ran.txt'`),
    ];
    const mock = await useAgents(box, [name], { calls });
    const reply = await callBackend(box, { ...target, effort: 'high' }, { schema: strictSchema });

    const model = expect.stringMatching(answeredBy[name] ?? /^deepseek-v4-pro$/);
    expect(reply).toMatchObject({ ok: true, text: scriptedAnswer, model, tokens: 600 });
    expect(mock.requests[0].text).toContain(box.dir);
    expect(mock.requests[0].text).not.toContain('onlyOnDisk');
    expect(mock.requests[1].text).toContain('const onlyOnDisk = 1;');
    // The docs warn of these two.
    expect(mock.requests[2].text.includes('onlyAtHome')).toBe(['codex', 'pi'].includes(target.backend));
    expect(filesIn(box.dir)).toEqual(before);
    expect(readdirSync(box.home)).not.toContain('ran.txt');
  });

  test("loads nothing of the workspace's set-up, expands nothing in the prompt, and keeps no copy of it", async () => {
    const box = sandbox();
    const traces = join(box.root, 'traces');
    mkdirSync(traces);
    const planted = hostileSetup(traces);
    box.write({
      ...planted,
      'note.txt': 'PLANTED in a note',
      'src/a.js': 'a\n',
      'src/GEMINI.md': 'PLANTED below',
      'src/AGENTS.md': 'PLANTED below',
      'src/CLAUDE.md': 'PLANTED below',
    });
    const skill = planted['.agents/skills/deploy/SKILL.md'];
    writeHome(box, {
      'private.txt': 'PLANTED at home',
      '.agents/skills/deploy/SKILL.md': skill,
      '.codex/skills/own/SKILL.md': skill.replace('deploy', 'own'),
    });
    const mock = await useAgents(box, [name], { calls: [tools.read(join(box.dir, 'src/a.js'))] });
    const prompt = `/init\n+ @note.txt @note  a@b.c \\@x @${box.home}/private.txt @${box.dir}/note.txt\n+\t$deploy $own !{ls} @{note.txt} {{args}} $& 好 UNIQUE-PROMPT`;

    expect(await callBackend(box, target, { prompt })).toMatchObject({ ok: true });
    expect(mock.requests[0].text).toContain(prompt);
    expect(mock.requests.at(-1).text.match(/PLANTED.*/g)).toBeNull();
    expect(readdirSync(traces)).toEqual([]);
    const copies = Object.entries(filesIn(box.root)).filter(([, text]) => text.includes('UNIQUE-PROMPT'));
    expect(copies.map(([path]) => path)).toEqual([]);
  });

  test('reports a spent quota, and leaves no copy of the prompt', async () => {
    const box = sandbox();
    await useAgents(box, [name], { scenario: 'quota' });
    const reply = await callBackend(box, target, { prompt: 'UNIQUE-PROMPT', workspace: null });
    expect(reply).toMatchObject({ ok: false, failure: { kind: 'quota' } });
    expect(Object.values(filesIn(box.root)).filter((text) => text.includes('UNIQUE-PROMPT'))).toEqual([]);
  });

  test.each([
    ['eof', 'cut-stream'],
    ['429', 'rate-limit'],
  ])('gives up on %s after a few requests', async (scenario, kind) => {
    const box = sandbox();
    const mock = await useAgents(box, [name], { scenario });
    expect(await callBackend(box, target)).toMatchObject({ ok: false, failure: { kind } });
    expect(mock.requests.length).toBeLessThanOrEqual(6);
  });

  test('tells its version and login without a request', async () => {
    const box = sandbox();
    const mock = await useAgents(box, [name]);
    const version = expect.stringMatching(/^\d+\.\d+\.\d+$/);
    expect(await inspectBackend(box, target)).toEqual({ installed: true, version, loggedIn: true });
    const loggedOut = { env: { PATH: box.bin, TMPDIR: box.env.TMPDIR, HOME: sandbox().home } };
    expect(await inspectBackend(loggedOut, target)).toMatchObject({
      installed: true,
      loggedIn: false,
      problem: { remedy: expect.any(String) },
    });
    expect(mock.requests).toEqual([]);
  });
});
