import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fillPrompt } from '../../src/core/chain.ts';
import { UsageError } from '../../src/core/errors.ts';
import { parseChain } from '../../src/workflows/chain/file.ts';

const parse = (value) => parseChain(JSON.stringify(value), 'p.json');
const step = { backend: 'claude', prompt: 'Go' };

test('every documented field is kept', () => {
  const modes = { approval_mode: 'auto', sandbox_mode: 'workspace', max_turns: 10 };
  const steps = [{ ...step, name: 'a', model: 'opus', workdir: '/project', ...modes }];
  const file = { steps, stop_on_failure: false, pass_working_dir: true };
  expect(parse(file)).toEqual({ chain: file, notes: [] });
});

test('empty values mean "not given", and keys and modes may be in any case', () => {
  const empty = { name: '', model: null, workdir: '', approval_mode: '' };
  const { chain } = parse({ Steps: [{ Backend: 'claude', PROMPT: 'Go', sandboxMode: 'Read-Only ', ...empty }] });
  expect(chain).toEqual({ steps: [{ ...step, sandbox_mode: 'read-only' }] });
});

test('an unknown key is passed over with a note', () => {
  const { chain, notes } = parse({ $schema: 'x', description: 'x', steps: [{ ...step, sandbox: 'full' }] });
  expect(chain).toEqual({ steps: [step] });
  expect(notes).toEqual(['p.json: ignored, as a chain has no such field: "description", "sandbox".']);
});

test('session settings that are switched off are accepted', () => {
  expect(parse({ steps: [step], pass_session_id: false, persist_sessions: false }).chain.steps).toEqual([step]);
});

test.each([
  [{ steps: [step], pass_session_id: true }, 'sets "pass_session_id"'],
  [{ steps: [step], persist_sessions: true }, 'sets "persist_sessions"'],
  [{ steps: [step, { ...step, prompt: 'See {{session}}' }] }, 'step 2 uses {{session}}'],
  [{ steps: [] }, 'steps must NOT have fewer than 1'],
  [[step], 'the top level must be object'],
  [{ steps: [{ ...step, prompt: ' ' }] }, "steps[0] must have required property 'prompt'"],
  [{ steps: [{ ...step, sandbox_mode: 'write' }] }, 'must be one of default, read-only, workspace, full'],
  [{ steps: [{ ...step, max_turns: -1 }] }, 'max_turns must be >= 0'],
  [{ steps: [{ ...step, model: '--yolo' }] }, 'steps[0].model'],
  [{ steps: [{ ...step, sandbox_mode: 'full', Sandbox_Mode: 'read-only' }] }, 'sets "sandbox_mode" twice'],
  [{ steps: Array(1001).fill(step) }, 'more than 1000'],
])('bad file %# is refused with its cause', (file, message) => {
  expect(() => parse(file)).toThrow(message);
});

test('any text gives a runnable chain or a usage error', () => {
  const key = fc.constantFrom('backend', 'prompt', 'model', 'Max_Turns', 'sandbox_mode', '__proto__', 'constructor');
  const odd = fc.dictionary(key, fc.jsonValue({ maxDepth: 1 }), { maxKeys: 2 });
  const steps = fc.array(
    fc.oneof(
      odd.map((fields) => ({ ...step, ...fields })),
      fc.jsonValue({ maxDepth: 1 }),
    ),
    { maxLength: 2 },
  );
  const file = steps.map((list) => JSON.stringify({ steps: list }));
  const cut = fc.tuple(file, fc.nat(80)).map(([text, end]) => text.slice(0, end));
  let accepted = 0;
  const property = fc.property(fc.oneof(file, file, cut, fc.json(), fc.string()), (text) => {
    let parsed = [];
    try {
      parsed = parseChain(text, 'p.json').chain.steps;
    } catch (error) {
      expect(error).toBeInstanceOf(UsageError);
    }
    for (const each of parsed) expect(each).toMatchObject({ backend: expect.any(String), prompt: expect.any(String) });
    accepted += parsed.length;
  });
  fc.assert(property);
  expect(accepted).toBeGreaterThan(0);
});

test('the previous output is inserted as it is, and is not expanded again', () => {
  const output = fc
    .array(fc.constantFrom('$&', '$1', "$'", '$$', '{{previous}}', '{{', '\n', 'é'))
    .map((a) => a.join(''));
  const property = fc.property(output, (text) => {
    expect(fillPrompt('a {{previous}} b {{previous}}', text)).toBe(`a ${text} b ${text}`);
  });
  fc.assert(property);
});
