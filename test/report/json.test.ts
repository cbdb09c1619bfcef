import { expect, test } from 'vitest';
import { renderReport } from '../../src/report/index.ts';
import { fullReport, report } from '../support/report.ts';
import { sandbox } from '../support/sandbox.ts';
import { hostileReport } from './hostile.ts';
import { closedSchemaErrors, schemaErrors } from './schemas.ts';

const render = (format, input) => renderReport(format, input, { width: 80, color: false });

test('the schema describes every field of the output', async () => {
  for (const input of [report(), fullReport(), hostileReport('\x1b##[\u202e')]) {
    const output = JSON.parse(await render('json', input));
    expect(output).toEqual(input);
    expect(closedSchemaErrors(output)).toEqual([]);
  }
});

test('the schema admits added fields, but no unknown verdict', () => {
  expect(schemaErrors({ ...fullReport(), added: 1 })).toEqual([]);
  expect(schemaErrors({ ...fullReport(), verdict: 'fine' })).not.toEqual([]);
});

test('ndjson is one line with a type', async () => {
  const [line, ...rest] = (await render('ndjson', fullReport())).split('\n');
  expect(JSON.parse(line)).toEqual({ type: 'report', ...fullReport() });
  expect(rest).toEqual(['']);
});

test("the command's own output follows the schema", () => {
  const box = sandbox();
  const findings = [{ title: 'Drops the last page', file: 'a.ts', line: 3 }, { title: 'Has no place' }];
  box.write({
    'a.json': JSON.stringify({ findings }),
    'b.json': JSON.stringify({ findings }),
    'c.json': '{"findings":[]}',
  });
  const output = JSON.parse(box.run(['aggregate', 'a.json', 'b.json', 'c.json', '--format', 'json']).stdout);
  expect(output.findings).toHaveLength(2);
  expect(closedSchemaErrors(output)).toEqual([]);
});
