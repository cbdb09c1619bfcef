import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPlanAnswer } from '../../src/answers/plan.ts';
import { parsePlan } from '../../src/core/plan.ts';

const plan = parsePlan(
  'R1/plan.md',
  `# Reset

- R1: A form sends a link.
- R2: The link sets a password, as R3 requires.
  It works on phones too.
- R3: Passwords have twelve characters.
- R30: Admins can see resets.

| R3 | has a test |`,
);
const place = async (finding) => (await readPlanAnswer(JSON.stringify({ findings: [finding] }), plan))[0];

test.each(['R7: a', '- [x] **R7** a', '3. R7. a', '### Requirement R-07', '| R7 | a |', '• r7：甲', '> _[R7]_ a'])(
  '"%s" states a requirement',
  (line) => expect(parsePlan('p', `See R7.\r\nR7x\r\n${line}\r\n`).requirements).toEqual(new Map([[7, 3]])),
);

test.each([
  [{ title: 'R3 has no upper limit' }, 6],
  [{ title: 'R3 has no upper limit', file: 'other.md', line: 3, quote: 'A form sends a link.' }, 6],
  [{ title: 'R30 shows too much' }, 7],
  [{ title: 'R3没有上限' }, 6],
  [{ title: 'R1 and R3 disagree', line: 6 }, 6],
  [{ title: 'Gap', file: 'R3' }, 6],
  [{ title: 'Gap', file: 'R1/plan.md', line: 'R3' }, 6],
  [{ title: 'Gap', requirement: 'R3' }, 6],
  [{ title: 'Gap', quote: '5   It works on phones too.', line: 1, detail: 'Unlike R1' }, 5],
  [{ title: 'Gap', quote: 'R2: The link sets a password, as R3 requires.' }, 4],
  [{ title: 'Gap', detail: 'R3 is silent on this.', line: 3 }, 6],
  [{ title: 'Gap', line: 5 }, 5],
  [{ title: 'R9 is needed', line: 99, quote: 'words from the request' }, null],
  [{ title: 'Gap', line: 'R4' }, null],
])('%j lands on line %s', async (finding, line) => {
  expect(await place(finding)).toMatchObject({ file: plan.path, line, quote: line ? plan.lines[line - 1] : '' });
});

test('every finding is kept, and lands inside the plan', async () => {
  const words = fc.array(fc.oneof(fc.string(), fc.constantFrom('R1', 'R3', 'R99'))).map((list) => list.join(' '));
  const finding = fc.record({ file: words, quote: words, detail: words, line: fc.integer({ min: -2, max: 20 }) });
  const property = fc.asyncProperty(finding, async (fields) => {
    const { file, line } = await place({ ...fields, title: 'Gap' });
    expect(file).toBe(plan.path);
    expect(line === null || plan.lines[line - 1] !== undefined).toBe(true);
  });
  await fc.assert(property);
});

test.each(['', 'Looks good.', '{"findings": [', '{"checks": [{"id": "R1", "status": "present"}]}'])(
  '"%s" is not a clean answer',
  (text) => expect(readPlanAnswer(text, plan)).rejects.toThrow(),
);
