import { markdownTable } from 'markdown-table';
import type { Report, ReportedLane } from '../core/report.ts';
import { columns } from './columns.ts';
import { formatCost, formatSeconds, formatTokens } from './units.ts';

interface LaneColumn {
  head: string;
  align: '' | 'r';
  cell(lane: ReportedLane): string;
  /** A column that says nothing of any lane is left out. */
  tells(lane: ReportedLane): boolean;
}

const laneColumns: LaneColumn[] = [
  { head: 'Lane', align: '', cell: ({ id }) => id, tells: () => true },
  { head: 'Model', align: '', cell: ({ model }) => model, tells: ({ id, model }) => model !== id },
  { head: 'Status', align: '', cell: ({ status }) => status, tells: () => true },
  { head: 'Time', align: 'r', cell: ({ seconds }) => formatSeconds(seconds), tells: ({ seconds }) => seconds > 0 },
  { head: 'Tokens', align: 'r', cell: ({ tokens }) => formatTokens(tokens), tells: ({ tokens }) => tokens !== null },
  { head: 'Cost', align: 'r', cell: ({ costUsd }) => formatCost(costUsd), tells: ({ costUsd }) => costUsd !== null },
];

/** A Markdown table, or nothing where no lane ran. */
export function laneTable({ lanes }: Report, escapeCell: (text: string) => string): string {
  if (lanes.length === 0) return '';
  const shown = laneColumns.filter(({ tells }) => lanes.some(tells));
  const rows = lanes.map((lane) => shown.map(({ cell }) => escapeCell(cell(lane))));
  const align = shown.map((column) => column.align);
  return markdownTable([shown.map(({ head }) => head), ...rows], { align, stringLength: columns });
}
