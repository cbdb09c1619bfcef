import { Ajv } from 'ajv';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { longestAnswer, readAnswer } from '../../src/answers/read.ts';
import { answerSchema } from '../../src/answers/schema.ts';
import { UnreadableAnswer } from '../../src/core/errors.ts';

const json = JSON.stringify;
const fenced = (value) => `\`\`\`json\n${json(value, null, 2)}\n\`\`\``;
const claimsOf = async (text) => (await readAnswer(text)).claims;
const one = async (finding) => (await claimsOf(json({ findings: [finding] })))[0];
const attempt = (text) =>
  readAnswer(text).catch((error) => {
    if (!(error instanceof UnreadableAnswer)) throw error;
  });

const finding = {
  ...{ file: 'src/a.ts', line: 12, endLine: 14, severity: 'P1', category: 'correctness' },
  ...{ title: 'Total skips the last row', detail: 'The loop stops early.', quote: '  i < n - 1', fix: 'Use i < n.' },
};
const answer = { findings: [finding] };
const clean = fenced({ findings: [] });

describe('JSON', () => {
  test.each([
    ['bare', json(answer)],
    ['fenced', fenced(answer)],
    ['in prose', `The map {"a": 1} is fine, [as noted].\n\n${fenced(answer)}\n\nThat is all.`],
    ['in a sentence', `Result: ${json(answer)} Done.`],
    ['repeated', `${json(answer)}\n${fenced(answer)}`],
    ['with a BOM and CRLF', `\ufeff${fenced(answer).replaceAll('\n', '\r\n')}\r\n`],
    ['in colour', `\x1b[32m${json(answer)}\x1b[0m`],
    ['after reasoning', `<think>Perhaps {"findings":[]}</think>\n${json(answer)}`],
    ['a bare list', json([finding])],
    ['a bare finding', json(finding)],
    ['wrapped', json({ review: answer })],
    ['under another name', json({ Issues: [finding], error: null })],
    ['in a second list', json({ findings: [], bugs: [finding] })],
  ])('%s', async (_, text) => expect(await readAnswer(text)).toEqual({ claims: [finding], checks: [] }));

  test.each([
    [{ Path: 'a.ts', Line: '12' }, ['a.ts', 12, null]],
    [{ file: 'a.ts:12-14' }, ['a.ts', 12, 14]],
    [{ file: 'a.ts:12:5' }, ['a.ts', 12, null]],
    [{ location: '`my dir/a.ts#L3-L4`' }, ['my dir/a.ts', 3, 4]],
    [{ file_path: 'a.ts', start_line: 9, end_line: 3 }, ['a.ts', 3, 9]],
    [{ filename: 'a.ts', lines: 'L3–5' }, ['a.ts', 3, 5]],
    [{ file: 'a.ts', lines: [3, 5] }, ['a.ts', 3, 5]],
    [{ file: 'a.ts', line: 0, endLine: 0 }, ['a.ts', null, null]],
    [{ file: 'a.ts', line: 'unknown' }, ['a.ts', null, null]],
    [{ file: 'C:\\work\\a.ts:7' }, ['C:/work/a.ts', 7, null]],
    [{ file: 'src\\lib\\a.ts' }, ['src/lib/a.ts', null, null]],
    [{ file: 'src/back\\slash.ts' }, ['src/back\\slash.ts', null, null]],
    [{ file: 'file:///C:/my%20work/a.ts' }, ['C:/my work/a.ts', null, null]],
    [{ file: 'file:///srv/100%.ts' }, ['/srv/100%.ts', null, null]],
    [{ file: 'a%20b.ts' }, ['a%20b.ts', null, null]],
    [{ file: null, line: null }, [null, null, null]],
  ])('the place in %j', async (fields, [file, line, endLine]) => {
    expect(await one({ title: 'Bug', ...fields })).toMatchObject({ file, line, endLine });
  });

  test.each([
    ['CRITICAL', 'P0'],
    [0, 'P0'],
    ['High priority', 'P1'],
    ['p1', 'P1'],
    ['Ｐ１', 'P1'],
    ['Lower impact', 'P3'],
    ['🟡 Medium', 'P2'],
    ['3', 'P3'],
    ['nit', 'P3'],
    ['curious', 'P2'],
    ['0.9', 'P2'],
    ['not critical', 'P2'],
    [undefined, 'P2'],
  ])('severity %s is %s', async (severity, level) =>
    expect((await one({ title: 'Bug', severity })).severity).toBe(level),
  );

  test('a tag leaves the title, and an ordinary first word stays', async () => {
    expect(await one({ title: '[P0] Data loss' })).toMatchObject({ severity: 'P0', title: 'Data loss' });
    for (const title of ['Low memory kills it', 'Error: is swallowed', '[low, high) is off by one', '[0] is skipped']) {
      expect(await one({ title })).toMatchObject({ severity: 'P2', title });
    }
  });

  test('a missing title comes from the message', async () => {
    const detail = 'The lock is never freed. Callers hang.';
    expect(await one({ title: '', detail })).toMatchObject({ title: 'The lock is never freed', detail });
    expect(await one('b.py:4 divides by zero')).toMatchObject({ file: 'b.py', line: 4 });
  });

  test('checks and the model', async () => {
    const checks = [{ id: 'k3f9', status: 'Duplicate', reason: 'Same lock.', of: 'b2c4' }];
    expect(await readAnswer(json({ model: 'm', checks }), { strict: true })).toEqual({
      model: 'm',
      claims: [],
      checks: [{ ...checks[0], status: 'duplicate' }],
    });
  });

  test("Codex's review", async () => {
    const code_location = { absolute_file_path: '/w/a.ts', line_range: { start: 3, end: 4 } };
    const findings = [{ title: '[P1] Close it', body: 'It leaks.', priority: null, code_location }];
    expect(await claimsOf(json({ findings, overall_correctness: 'patch is incorrect' }))).toMatchObject([
      { file: '/w/a.ts', line: 3, endLine: 4, severity: 'P1', title: 'Close it', detail: 'It leaks.' },
    ]);
  });

  test('rdjson and rdjsonl', async () => {
    const location = { path: 'a.go', range: { start: { line: 2, column: 1 }, end: { line: 4, column: 1 } } };
    const diagnostic = { message: 'Unused value', location, code: { value: 'SA4006' } };
    const read = { file: 'a.go', line: 2, endLine: 3, category: 'SA4006', title: 'Unused value' };
    expect(await claimsOf(json({ severity: 'ERROR', diagnostics: [diagnostic] }))).toMatchObject([
      { ...read, severity: 'P1' },
    ]);
    expect(await claimsOf(`${json(diagnostic)}\n\n${json(diagnostic)}\n`)).toMatchObject([read, read]);
  });

  test('SARIF', async () => {
    const physicalLocation = { artifactLocation: { uri: 'my%20dir/a.c' }, region: { startLine: 5, endLine: 6 } };
    const rules = [
      { id: 'R1', defaultConfiguration: { level: 'error' }, messageStrings: { Freed: { text: '{0} is freed' } } },
    ];
    const results = [
      { ruleId: 'R1', message: { id: 'Freed', arguments: ['p'] }, locations: [{ physicalLocation }] },
      { ruleId: 'R1', kind: 'pass', message: { text: 'Fine' } },
      { ruleId: 'R1', suppressions: [{ kind: 'inSource' }], message: { text: 'Known' } },
      { level: 'note', message: { text: 'Long line' } },
    ];
    expect(await claimsOf(json({ version: '2.1.0', runs: [{ tool: { driver: { rules } }, results }] }))).toMatchObject([
      { file: 'my dir/a.c', line: 5, endLine: 6, severity: 'P1', title: 'p is freed', category: 'R1' },
      { file: null, severity: 'P3' },
    ]);
  });

  test('an answer in the enforced shape is read', async () => {
    const sparse = {
      ...Object.fromEntries(Object.keys(finding).map((key) => [key, null])),
      title: 'Bug',
      severity: 'P3',
    };
    const full = { findings: [finding, sparse], checks: [{ id: 'k3f9', status: 'fixed', reason: 'Gone.', of: null }] };
    expect(new Ajv({ allowUnionTypes: true }).validate(answerSchema, full)).toBe(true);
    expect(await claimsOf(json(full))).toMatchObject([finding, { file: null, title: 'Bug', fix: '' }]);
  });
});

describe('lists', () => {
  test.each([
    'Two bugs.\n\nFull review comments:\n\n- [P1] Close it — a.ts:3-4\n  It leaks.\n\n- [P3] Rename it — b/c.ts:9-9\n  Unclear.',
    '## Findings\n1. **High:** `a.ts:3-4` - Close it\n   - It leaks.\n2. Nit: Rename it (`b/c.ts:9`)\n\n## Summary\n- Nice work',
    '# Review\n## High\n- Close it at a.ts:3-4\n## Low\n- [b/c.ts:9](b/c.ts#L9): Rename it\n## Critical\n- None',
    '### 1. Close it\n**File:** `a.ts:3-4`\n**Severity:** High\n\n```\n- x\n```\n### 2. Rename it\n- Severity: low\n- See b/c.ts:9',
    '- File: a.ts:3-4\n  Severity: high\n  Title: Close it\n- File: b/c.ts:9\n  Severity: low\n  Title: Rename it',
    'a.ts:3-4: error: Close it\nb/c.ts:9:1: note: Rename it',
  ])('%j', async (text) => {
    expect(await claimsOf(text)).toMatchObject([
      { file: 'a.ts', line: 3, endLine: 4, severity: 'P1', title: 'Close it' },
      { file: 'b/c.ts', line: 9, severity: 'P3', title: 'Rename it' },
    ]);
  });

  test('a Codex path may hold spaces and a drive', async () => {
    expect(await claimsOf('- [P2] 关闭文件 — D:\\My Work\\a.py:1-2\n  会泄漏。')).toMatchObject([
      { file: 'D:/My Work/a.py', line: 1, title: '关闭文件', detail: '会泄漏。' },
    ]);
  });

  test("a heading's severity does not reach a finding under the next heading", async () => {
    const text = '## Nit\n- a.ts:1 is misspelt\n## Data is lost\nSee b.ts:2.';
    expect((await claimsOf(text)).map(({ severity }) => severity)).toEqual(['P3', 'P2']);
  });

  const essay =
    '### 1. Cache the index (High Impact)\n`lib/scan.py` walks the tree each time.\n1. Keep a map.\n### 2. Drop the flag\nNobody sets it.';

  test('a saved essay of numbered points is read, but not one from a live lane', async () => {
    expect(await claimsOf(essay)).toMatchObject([
      { file: 'lib/scan.py', line: null, severity: 'P1' },
      { file: null, severity: 'P2', title: 'Drop the flag' },
    ]);
    await expect(readAnswer(essay, { strict: true })).rejects.toThrow(UnreadableAnswer);
  });

  test.each([`I could not read the diff.\n${essay}`, `${essay}\n### 1. Again\nA recap.`, `${essay}\n### 3. Cut`])(
    '%j is no essay',
    async (text) => expect(await attempt(text)).toBeUndefined(),
  );

  test('findings under one numbered heading stay apart', async () => {
    expect(await claimsOf('## 1. Security\n- a.ts:1 trusts the header\n- b.ts:2 logs the token')).toHaveLength(2);
  });
});

describe('clean', () => {
  test.each([
    '{"findings":[]}',
    '{"findings":[],"checks":[],"summary":"Adds a cache."}',
    `Here is my review:\n${clean}\nLet me know if you need more.`,
    `I checked:\n- a.ts:3 guards the index\n\nI did not see any issues.\n\n${clean}`,
    `Sure! I have reviewed the change. Here is the result:\n${clean}`,
    `I read it and found no issues.\n${clean}`,
    `未发现问题。\n${clean}`,
    json({ findings: [], overall_correctness: 'patch is correct', overall_explanation: 'It fixes the crash.' }),
    json({ version: '2.1.0', runs: [{ results: [] }] }),
    json({ source: { name: 'vet' }, severity: 'WARNING', diagnostics: [] }),
  ])('%j', async (text) => expect(await readAnswer(text, { strict: true })).toEqual({ claims: [], checks: [] }));

  test.each(['[]', 'No issues found.'])('%j is clean in a file but not from a live lane', async (text) => {
    expect(await claimsOf(text)).toEqual([]);
    await expect(readAnswer(text, { strict: true })).rejects.toThrow(UnreadableAnswer);
  });
});

describe('refused', () => {
  test.each([
    ...['', ' \n', '{}', 'null', '"ok"', '[{}]', 'Looks fine to me.', "I can't help with that.", '<think>So'],
    ...['{"findings":null}', '{"findings":"none"}', '{"findings":{}}', '{"checks":[]}', '{"message":"Overloaded"}'],
    ...['{"findings":[null]}', '{"findings":[{"file":"a.ts"}]}', '{"findings":[{"title":"Bug"},7]}'],
    '{"error":{"message":"Rate limit"}}',
    '{"message":"Rate limit","severity":"error"}',
    '{"findings":[],"error":"timeout"}',
    '{"findings":[],"status":"failed"}',
    '{"findings":[],"truncated":true}',
    '{"findings":[],"summary":"I could not read the diff."}',
    '{"findings":[],"summary":"a.ts:3 crashes on null."}',
    '{"findings":[],"overall_correctness":"patch is incorrect"}',
    '{"findings":[],"nits":[{"title":"Typo"}]}',
    '{"findings":[{"title":"Bug"}],"findings":[]}',
    '{"findings":[],"checks":[{"id":"k3f9","status":"maybe"}]}',
    '{"findings":[{"file":"src/a.ts","line":12,"title":"...","detail":"trigger and harm"}]}',
    '{"findings":[{"title":"Bug"},]}',
    '{"draft":{"findings":[]},"final":{"findi',
    '{"findings":[]}\n{"findings":[{"title":"Bu',
    '{"findings":[]}\n{',
    '{"findings":[]}\n{"error":"stream closed"}',
    `{'findings': [{'title': 'Bug'}]}\n${clean}`,
    `${clean}\n${fenced(answer)}`,
    `${fenced(answer)}\n${clean}`,
    `${clean}\n${json(finding)}`,
    `${fenced(answer)}\n- [P1] One — a.ts:1\n- [P1] Two — a.ts:2`,
    `${clean}\n\n- a.ts:3 crashes on null`,
    `The loop reads past the end.\n${clean}`,
    `I reviewed it and found a serious regression.\n${clean}`,
    `I read the diff. The loop reads past the end.\n${clean}`,
    `Here is my review: the loop reads past the end.\n${clean}`,
    `## Review\nThe loop reads past the end.\n${clean}`,
    `- a.ts:3 crashes on null\n\nNo other issues.\n${clean}`,
    `No issues in a.ts, but b.ts never closes the file.\n${clean}`,
    `I'm sorry, no diff was provided.\n${clean}`,
    'If there are no findings, answer {"findings":[]}.',
    '```json\n{"findings":[]}',
    json(answerSchema),
    json({ version: '2.1.0', runs: [] }),
    json({ version: '2.1.0', runs: [{ results: null }] }),
    json({ version: '2.1.0', runs: [{ results: [], invocations: [{ executionSuccessful: false }] }] }),
    'Full review comments:\n\n- [P1] Close it — a.ts:3-4\n  It leaks.\n\n- [P1] Free the',
    '- a.ts:3 leaks\n- The tests are slow',
    '- a.ts:3 leaks\n\n## More\n| b.ts:4 | hangs |\n| c.ts:5 | crashes |',
    'TypeError: x is not a function\n    at run (/srv/lane.js:3:9)',
  ])('%j', async (text) => expect(await attempt(text)).toBeUndefined());

  test('past the size limit', async () => {
    await expect(readAnswer(' '.repeat(longestAnswer + 1))).rejects.toThrow('longer than');
  });
});

describe('properties', () => {
  const awkward = fc.constantFrom('{"findings":[]}', '```', '"', '\\', '\n', '}]', '[P1]', '中');
  const words = fc.array(fc.oneof(fc.string(), awkward), { maxLength: 3 }).map((parts) => parts.join(''));
  const findings = fc.array(fc.record({ title: words.map((text) => `Bug ${text}`), detail: words }), {
    minLength: 1,
    maxLength: 3,
  });
  const layout = fc.constantFrom(
    json,
    fenced,
    (value) => `Notes first.\n\n${fenced(value)}\nDone.`,
    (value) => json(value.findings),
  );

  test('every prefix of a JSON answer is refused or keeps all its findings', () =>
    fc.assert(
      fc.asyncProperty(findings, layout, async (list, write) => {
        const text = write({ checks: [], findings: list });
        const whole = await claimsOf(text);
        expect(whole).toHaveLength(list.length);
        for (let end = 0; end < text.length; end++) {
          const read = await attempt(text.slice(0, end));
          if (read) expect(read.claims).toEqual(whole);
        }
      }),
      { numRuns: fc.readConfigureGlobal().numRuns / 4 },
    ));

  test('no prefix of a list is clean', async () => {
    const text = 'No issues in b.ts.\n\n- [P1] Close it — a.ts:3-4\n  It returns {"findings":[]} and leaks.';
    for (let end = 0; end <= text.length; end++) expect((await attempt(text.slice(0, end)))?.claims).not.toEqual([]);
  });

  test('any value in any field is read or refused, and the finding is never dropped', () => {
    const key = fc.constantFrom(
      ...Object.keys(finding),
      'location',
      'lines',
      'range',
      'code',
      'suggestions',
      'toString',
    );
    const value = fc.oneof(fc.jsonValue(), fc.constant([{ toString: 1 }]));
    return fc.assert(
      fc.asyncProperty(fc.dictionary(key, value), async (fields) => {
        const read = await attempt(json({ findings: [{ message: 'Bug', ...fields }] }));
        if (read) expect(read.claims).toHaveLength(1);
      }),
    );
  });

  test('noise is never clean', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.constantFrom(...'{}[]":,`\n -#', '"title"', 'a.ts:1', '[P1]', '**', 'x')),
        async (parts) => {
          const read = await attempt(`x${parts.join('')}`);
          expect(read?.claims).not.toEqual([]);
        },
      ),
    ));
});
