import { join } from 'node:path';
import { expect, test } from 'vitest';
import { formatNames } from '../../src/report/index.ts';
import { reviewed, withLanes } from '../support/lanes.ts';
import { sandbox } from '../support/sandbox.ts';

const request = 'Let users reset their password by email';
const plan = `# Password reset

- R1: A form takes an email address and sends a link.
- R2: The link opens a form that sets a new password.
- R3: The new password must have twelve characters.
`;
const expiry = {
  title: 'R2: the reset link never expires',
  detail: 'An old link in a mailbox still works months later.',
};
const reuse = {
  title: 'R2: other sessions stay signed in',
  detail: 'A thief keeps access after the password changes.',
};

function setUp(settings) {
  const box = withLanes(sandbox(), settings);
  box.write({ 'plan.md': plan });
  return { ...box, review: (...args) => box.json('plan', request, 'plan.md', ...args) };
}

test('every lane gets the request, the numbered plan and the rubric, outside a repository', () => {
  const { code, verdict, calls, subject } = setUp().review('--focus', 'Rate limits');
  expect([code, verdict, subject.description]).toEqual([0, 'clear', 'the plan in plan.md (3 requirements)']);
  expect(calls.map(({ task }) => task)).toEqual(['plan', 'plan', 'plan']);
  for (const part of [request, '\n4 - R2: The link', 'built exactly as written', 'Rate limits']) {
    expect(calls[0].prompt).toContain(part);
  }
});

test('one gap from two models is consensus, wherever they put it, and two gaps on one line stay two', () => {
  const box = setUp();
  const reworded = { title: 'No expiry for the reset link', detail: 'A link that is months old still works.' };
  const minor = { title: 'Spaces are not mentioned', line: 5, severity: 'P3' };
  box.script({ a: { findings: [expiry] }, b: { findings: [reworded, minor] }, c: { findings: [reuse] } });
  const { code, findings } = box.review();
  expect(code).toBe(1);
  expect(findings).toMatchObject([
    { file: 'plan.md', line: 4, severity: 'P1', consensus: true, code: expect.stringContaining('R2: The link') },
    { line: 4, severity: 'P2', consensus: false, title: reuse.title, blocking: true },
    { line: 5, severity: 'P3', blocking: false },
  ]);
});

test('naming the same requirement does not make two gaps one', () => {
  const box = setUp();
  const twice = { title: 'R2: Link can be used twice', detail: 'After a reset the same link sets the password again.' };
  const stale = {
    title: 'R2: Reset link has no expiry',
    detail: 'A link found in an old mailbox can take over the account.',
  };
  box.script({ a: { findings: [stale] }, b: { findings: [twice] } });
  expect(
    box
      .review()
      .findings.map(({ title }) => title)
      .sort(),
  ).toEqual([twice.title, stale.title]);
});

test('without a quorum it is inconclusive, and --lanes does not lower the quorum', () => {
  const box = setUp();
  expect(box.review('--lanes', 'a')).toMatchObject({ code: 3, verdict: 'inconclusive', quorum: 2 });
  box.script({ a: { fail: true }, b: { text: 'Looks fine.' } });
  const lanes = [{ status: 'failed' }, { failure: 'unreadable' }, { status: 'ok' }];
  expect(box.review()).toMatchObject({ code: 3, lanes });
  box.script({ a: { hang: true } });
  expect(box.review('--timeout', '3')).toMatchObject({ code: 0, lanes: [{ failure: 'timeout' }, {}, {}] });
});

test('the request may be a file, and either may come from stdin', () => {
  const box = setUp();
  box.write({ 'issue.md': 'From a file' });
  const sent = (args, input) => {
    expect(box.run(['plan', ...args], { input }).code).toBe(0);
    return box.calls()[0].prompt;
  };
  expect(sent(['-', 'plan.md'], '- From stdin')).toContain('- From stdin');
  const saved = `\ufeff${plan.replaceAll('\n', '\r\n')}\r\n`;
  expect(sent(['issue.md', '-'], saved)).toBe(sent(['issue.md', 'plan.md']).replace('"plan.md"', '"stdin"'));
});

test('keys reach neither a lane nor the report', () => {
  const box = setUp();
  const key = ['ghp', 'Zq8Lm2Xv9Rt4Kw7Nb3Yc6Hd1Jf5Gs0Pa8Ue2'].join('_');
  box.write({ 'plan.md': `- R1: Call the API with ${key}\n` });
  box.script({ a: { findings: [{ title: `R1 holds ${key}` }] } });
  const report = box.json('plan', `Use ${key} to post`, 'plan.md');
  expect(JSON.stringify(report)).not.toContain(key);
  expect(report.notes).toEqual(['request', 'plan'].map((what) => `Masked 1 key in the ${what} before sending.`));
});

test.each([
  [['issue.md', 'plan.md'], 'Cannot read issue.md'],
  [[request, 'missing'], 'Cannot read missing'],
  [[' ', 'plan.md'], 'The request is empty'],
  [[request, 'empty.md'], 'The plan is empty'],
  [[request, 'wide.md'], 'The plan is not UTF-8'],
  [[request, 'huge.md'], "do not fit in this panel's prompt of 400 kB"],
  [['-', '-'], 'cannot both come from stdin'],
])('%j is refused before any call', (args, message) => {
  const box = setUp();
  box.write({ 'empty.md': '\n', 'wide.md': Buffer.from(plan, 'utf16le'), 'huge.md': plan.repeat(3000) });
  expect(box.run(['plan', ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(box.calls()).toEqual([]);
});

test('a plan with no numbered requirements is reviewed, with a note', () => {
  const box = setUp();
  box.write({ 'plan.md': 'Send a link.\n' });
  expect(box.review()).toMatchObject({ code: 0, notes: [expect.stringContaining('no lines that begin R1')] });
});

test("in a repository it uses the base's rubric and a path from the root, in every format", () => {
  const box = reviewed({ '.cross-review/rubrics/plan.md': 'Our own rubric', 'docs/plan.md': plan }, { ids: ['a'] });
  box.script({ a: { findings: [expiry, { title: 'Nothing limits the rate of emails' }] } });
  for (const format of formatNames) {
    const { code, stdout } = box.run(['plan', request, 'plan.md', '--format', format], { cwd: join(box.dir, 'docs') });
    expect(code, format).toBe(1);
    for (const part of ['docs/plan.md', 'never expires', 'rate of emails']) expect(stdout, format).toContain(part);
    if (format === 'html') expect(stdout).toContain('twelve characters');
  }
  expect(box.calls()[0].prompt).toContain('Our own rubric');
});
