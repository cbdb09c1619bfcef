import { expect, test } from 'vitest';
import { summaryMarker } from '../../src/github/bodies.ts';
import { bot, github } from '../support/github-mock.ts';
import { lines } from '../support/lanes.ts';

const comment = ['--pr', '7', '--comment'];
const bugs = { 10: 'leak(); // BUG(leak,P2)', 40: 'race(); // BUG(race,P1)', 41: 'x(); // BUG(typo,P3)' };
const ours = (list) => list.filter(({ user }) => user.login === bot);

async function opened(files = { 'src/a.js': lines(60, bugs) }) {
  const hub = await github();
  hub.push(files);
  return { hub, state: hub.state, box: hub.clone({ ids: ['a', 'b'] }) };
}

test('two rounds leave one summary and no repeated comment', async () => {
  const { hub, state, box } = await opened();
  expect((await box.json(comment)).code).toBe(1);
  expect(hub.writes()).toEqual(['POST /issues/7/comments', 'POST /pulls/7/reviews']);
  expect(state.inline.map(({ line }) => line)).toEqual([40, 10]);

  await box.json(['status', ...comment]);
  expect(hub.writes()).toEqual([]);

  const head = hub.push({ 'src/a.js': lines(60, { ...bugs, 40: 'locked();', 55: 'drop(); // BUG(drop,P2)' }) });
  await box.json(['gate', ...comment]);
  expect(state.comments).toHaveLength(1);
  expect(state.comments[0].body).toMatch(new RegExp(`${head}\\n\\n## Round 2`));
  expect(state.inline.map(({ line }) => line)).toEqual([40, 10, 55]);
  expect(state.inline[0].body).toContain('**Fixed:** in round 2');
});

test('without the ledger, a defect in other words keeps its comment, and another on its line gets its own', async () => {
  const { state, box } = await opened();
  const finding = (title, detail) => ({ file: 'src/a.js', line: 10, severity: 'P1', title, detail });
  box.script({
    '*': { findings: [finding('The connection leaks on error', 'release() is skipped when the query throws.')] },
  });
  const first = await box.json(comment);
  box.loseLedger();
  const findings = [
    finding('Connection leak when the query throws', 'An error skips release(), so the pool runs dry.'),
    finding('SQL injection through the name', 'User input is concatenated into the statement.'),
  ];
  box.script({ '*': { findings } });
  const second = await box.json(comment);
  expect(second.findings.map(({ id }) => id)).not.toContain(first.findings[0].id);
  expect(state.comments).toHaveLength(1);
  expect(state.inline.map(({ body }) => /Connection leak|SQL injection/.exec(body)[0])).toEqual([
    'Connection leak',
    'SQL injection',
  ]);
});

test("others' copies of our markers are left alone, and ours are found on a later page", async () => {
  const { hub, state, box } = await opened();
  await box.json(comment);
  const crowd = (list) =>
    Array.from({ length: 120 }, (_, n) => ({ ...list[n % list.length], id: n, user: { login: 'visitor' } }));
  for (const list of [state.comments, state.inline]) list.splice(0, list.length, ...crowd(list));
  state.comments.push({ id: 500, user: { login: bot }, body: `Another workflow quotes: ${summaryMarker}` });
  hub.writes();
  await box.json(comment);
  expect(hub.writes()).toEqual(['POST /issues/7/comments', 'POST /pulls/7/reviews']);

  state.comments.push({ ...state.comments.at(-1), id: 501 });
  await box.json(comment);
  expect(hub.writes()).toEqual(['DELETE /issues/comments/ID']);
  expect([ours(state.comments).length, ours(state.inline).length]).toEqual([2, 2]);
});

test('a line outside the diff, or one that GitHub rejects, stays in the summary and costs no other its comment', async () => {
  const { state, box } = await opened({ 'src/a.js': lines(60, { 10: 'edited();' }), 'b.js': 'b();\n' });
  const findings = [
    { file: 'src/a.js', line: 11, endLine: 20, title: 'Overflow of the counter' },
    { file: 'src/a.js', line: 50, title: 'Stale cache entry' },
    { file: 'b.js', line: 1, title: 'Missing await' },
    { title: 'No migration' },
  ];
  box.script({ '*': { findings } });
  state.unplaceable.push('b.js');
  expect((await box.json(comment)).stderr).toContain('1 new comment, 0 updated; 3 findings in the summary only');
  expect(state.inline).toMatchObject([{ path: 'src/a.js', start_line: 11, line: 13, side: 'RIGHT' }]);
  for (const { title } of findings) expect(state.comments[0].body).toContain(title);
});

test('short rate limits are waited out, and a long one is reported', async () => {
  const { state, box } = await opened();
  const exhausted = (seconds) => [
    403,
    { message: 'API rate limit exceeded' },
    { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': Math.floor(Date.now() / 1000) + seconds },
  ];
  const limits = {
    'GET /pulls/7/files': [exhausted(0)],
    'POST /issues/7/comments': [[429, { message: 'You have exceeded a secondary rate limit' }, { 'retry-after': '1' }]],
  };
  state.before = (route) => limits[route]?.pop();
  expect((await box.json(comment)).stderr.match(/Trying again/g)).toHaveLength(2);
  expect([state.comments.length, state.inline.length]).toEqual([1, 2]);

  limits['GET /issues/7/comments'] = [exhausted(3000)];
  expect(await box.json(comment)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('exceeded. Run it again later'),
  });
});

test('with a read-only token the verdict is printed and keeps its exit code', async () => {
  const { hub, state, box } = await opened({ 'src/a.js': lines(60, { 10: 'fine();' }) });
  box.git('config', `url.${hub.bare}.insteadOf`, `${hub.origin}/acme/shop.git`);
  const report = await box.json(['gate', ...comment], { GITHUB_TOKEN: 'reader' });
  expect(report).toMatchObject({ code: 0, verdict: 'clear' });
  expect(report.stderr).toMatch(/Posting stopped: Resource not accessible.*pull-requests: write/);
  expect(state.comments).toEqual([]);
});

test('nothing is posted when the head has moved during the round', async () => {
  const { hub, state, box } = await opened();
  state.before = () => {
    if (box.callsStarted() > 0) hub.push({ 'b.js': 'b();\n' });
  };
  expect(await box.json(comment)).toMatchObject({ code: 1, stderr: expect.stringContaining('has moved on') });
  expect(hub.writes()).toEqual([]);
});

test('a next page on another origin is not followed', async () => {
  const { state, box } = await opened();
  const other = await github();
  const link = `<${other.origin}/api/v3/repos/acme/shop/issues/7/comments?page=2>; rel="next"`;
  state.before = (route) => route === 'GET /issues/7/comments' && [200, [], { link }];
  expect((await box.json(comment)).stderr).toContain('points to another host');
  expect(other.state.requests).toEqual([]);
});
