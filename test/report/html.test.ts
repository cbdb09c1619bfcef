import { expect, test } from 'vitest';
import { layOutDiff } from '../../src/report/html/diff-blocks.ts';
import { highlight } from '../../src/report/html/highlight.ts';
import { renderReport } from '../../src/report/index.ts';
import { changedFile, finding, report } from '../support/report.ts';

test('a comment over several lines is coloured on each', () => {
  expect(highlight(['/* a', '<b> */'], 'ts').map(({ source }) => source)).toEqual([
    '<span class="hljs-comment">/* a</span>',
    '<span class="hljs-comment">&lt;b&gt; */</span>',
  ]);
});

test('a finding is pinned to the first of its lines that the diff has', () => {
  const file = changedFile('a.ts', [' one', '-old', '+two', ' three']);
  Object.assign(file.hunks[0], { oldStart: 10, newStart: 10 });
  const deleted = { ...changedFile('b.ts', ['-gone']), status: 'deleted' };
  const at = (id, line, endLine, rest) => finding({ id, file: 'a.ts', line, endLine, ...rest });
  const findings = [at('on', 11, 11), at('into', 8, 10), at('before', 2, 9), at('after', 13, 13)];
  findings.push(at('old', 11, 11, { status: 'fixed' }), at('deleted', 1, 1, { file: 'b.ts' }));
  const rows = layOutDiff([file, deleted], findings).flatMap(({ blocks }) => blocks[0].rows);
  expect(rows.flatMap((row) => row.findings.map(({ id }) => `${id}: ${row.text}`))).toEqual([
    'into: one',
    'on: two',
    'deleted: gone',
  ]);
});

test('a huge diff makes a bounded page that still has the line of the finding', async () => {
  const lines = Array.from({ length: 100_000 }, (_, index) => `+line${index + 1}();`);
  const files = [changedFile('a.ts', lines), changedFile('min.js', [`+${'x'.repeat(2e6)}`])];
  const input = report({ findings: [finding({ file: 'a.ts', line: 99_950, endLine: 99_950 })] });
  const page = await renderReport('html', input, { width: 80, color: false, files });
  expect(page).toMatch(/id="at-k3f9"[^\n]{0,200}line99950/);
  expect(page).toContain('90000 lines not shown');
  expect(page.length).toBeLessThan(2e6);
});
