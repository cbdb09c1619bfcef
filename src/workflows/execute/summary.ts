import { markdownTable } from 'markdown-table';
import type { Report, ReportedLane } from '../../core/report.ts';
import { count } from '../../core/text.ts';
import { columns } from '../../report/columns.ts';
import { inertLine } from '../../report/inert.ts';
import { splitNul } from '../../system/git.ts';
import { type Patching, workTree } from '../fix/patching.ts';

function table(rows: string[][]): string {
  const cells = rows.map((row) => row.map((cell) => inertLine(cell).replaceAll('|', '\\|')));
  return markdownTable(cells, { stringLength: columns });
}

function auditOf({ id, status, reason }: ReportedLane, { findings }: Report): string {
  if (status === 'failed') return `no review: ${reason}`;
  const raised = findings.filter(({ votes }) => votes.some(({ lane }) => lane === id));
  const open = raised.filter((finding) => finding.status === 'open').length;
  return raised.length === 0 ? 'no findings' : `${count(raised.length, 'finding')}, ${open} open`;
}

/** The changed files, each lane's audit result and the steps to verify, as Markdown that reads well in a terminal. */
export async function summarise(patching: Patching, before: string, report: Report): Promise<string> {
  const { repository, settings } = patching;
  const now = await workTree(patching);
  const stats = splitNul(await repository.git.text(['diff-tree', '-r', '-z', '--numstat', before, now]));
  const files = stats.map((line) => {
    const [added = '', removed = '', ...path] = line.split('\t');
    return [path.join('\t'), added, removed];
  });
  const steps = [
    `Read what changed: \`git diff ${before.slice(0, 12)} ${now.slice(0, 12)}\``,
    ...settings.checks.map((command) => `Run \`${inertLine(command)}\``),
    'See the review: `cross-review status`',
    'Try the change, then commit it.',
  ];
  return [
    '### Changed files',
    table([['File', 'Added', 'Removed'], ...files]),
    '### Audit',
    table([['Lane', 'Model', 'Result'], ...report.lanes.map((lane) => [lane.id, lane.model, auditOf(lane, report)])]),
    '### To verify',
    steps.map((step, n) => `${n + 1}. ${step}`).join('\n'),
  ].join('\n\n');
}
