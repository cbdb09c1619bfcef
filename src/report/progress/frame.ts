import picocolors from 'picocolors';
import type { LaneState } from '../../core/events.ts';
import { fill, columns as widthOf } from '../columns.ts';
import { inertLine } from '../inert.ts';
import { formatCost, formatSeconds, formatTokens } from '../units.ts';
import type { Row } from './board.ts';

const spinner = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const looks = {
  queued: { mark: '·', word: 'queued', colour: 'dim' },
  running: { mark: undefined, word: 'running', colour: 'cyan' },
  retrying: { mark: '↻', word: 'retrying', colour: 'yellow' },
  ok: { mark: '✓', word: 'done', colour: 'green' },
  failed: { mark: '✗', word: 'failed', colour: 'red' },
} as const satisfies Record<LaneState, object>;

interface Column {
  text(row: Row): string;
  /** Columns are given room in this order. */
  rank: number;
  right?: true;
  /** Cut to as little as this before it is dropped. */
  shortest?: number;
}

const columns: Column[] = [
  { rank: 0, text: (row) => cut(inertLine(row.lane), 16) },
  { rank: 3, shortest: 10, text: (row) => cut(inertLine(row.model), 28) },
  {
    rank: 4,
    text: ({ state, task }) =>
      (state === 'running' && task !== 'review' ? inertLine(task) : looks[state].word).padEnd(8),
  },
  { rank: 2, right: true, text: ({ done, calls }) => (calls > 1 ? `${done}/${calls}` : '') },
  {
    rank: 1,
    right: true,
    text: ({ seconds }) => (seconds < 10 ? `${Math.floor(seconds)}s` : formatSeconds(seconds)).padStart(6),
  },
  { rank: 5, right: true, text: ({ tokens }) => (tokens === null ? '' : `${formatTokens(tokens)} tokens`) },
  { rank: 6, right: true, text: ({ costUsd }) => (costUsd === null ? '' : formatCost(costUsd)) },
];

function cut(text: string, width: number): string {
  return widthOf(text) <= width ? text : `${fill([...text], width - 1)[0]}…`;
}

/** The columns that have something to say and fit in `room`, each as its padded cells. */
function fittingColumns(rows: Row[], room: number): string[][] {
  const shown = new Map<Column, string[]>();
  let left = room;
  for (const column of columns.toSorted((a, b) => a.rank - b.rank)) {
    const limit = column.shortest ? Math.max(left, column.shortest) : Number.POSITIVE_INFINITY;
    const texts = rows.map((row) => cut(column.text(row), limit));
    const width = Math.max(...texts.map((text) => widthOf(text)));
    if (width === 0 || width > left) continue;
    left -= width + 2;
    const pad = (text: string): string => ' '.repeat(width - widthOf(text));
    shown.set(
      column,
      texts.map((text) => (column.right ? pad(text) + text : text + pad(text))),
    );
  }
  return columns.filter((column) => shown.has(column)).map((column) => shown.get(column) as string[]);
}

/** One line a lane, none of which reaches the terminal's last column. */
export function frameOf(rows: Row[], view: { columns: number; colour: boolean; tick: number }): string {
  const paint = picocolors.createColors(view.colour);
  const room = view.columns - 3;
  const cells = fittingColumns(rows, room);
  const lines = rows.map((row, index) => {
    const { mark = spinner[view.tick % spinner.length], colour } = looks[row.state];
    const body = cells.map((column) => column[index]).join('  ');
    const left = room - widthOf(body) - 2;
    const trouble = row.trouble && left >= 12 ? `  ${paint.dim(cut(inertLine(row.trouble), left))}` : '';
    return `${paint[colour](mark)} ${body}${trouble}`.trimEnd();
  });
  return lines.join('\n');
}
