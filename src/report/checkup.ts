import type { BackendCheck, Checkup, LaneCheck, Problem, ToolCheck } from '../core/checkup.ts';
import { columns, wrap } from './columns.ts';
import { inertLine } from './inert.ts';
import { formatSeconds } from './units.ts';

interface Row {
  mark: string;
  cells: string[];
  problem?: Problem | undefined;
}

const width = 80;
const indented = (text: string, indent: string): string[] =>
  wrap(inertLine(text), width - indent.length).map((line) => indent + line);

function section(title: string, rows: Row[]): string[] {
  if (rows.length === 0) return [];
  const widthOf = (index: number): number =>
    Math.max(...rows.map(({ cells }) => columns(inertLine(cells[index] ?? ''))));
  const lines = rows.flatMap(({ mark, cells, problem }) => {
    const padded = cells.map(inertLine).map((cell, index) => cell + ' '.repeat(widthOf(index) - columns(cell)));
    // The remedy is never wrapped, so that it can be copied.
    const below = problem ? [...indented(problem.text, '      '), `      → ${inertLine(problem.remedy)}`] : [];
    return [`  ${mark} ${padded.join('  ')}`.trimEnd(), ...below];
  });
  return [title, ...lines, ''];
}

function toolRow({ name, version, problem }: ToolCheck): Row {
  return { mark: problem ? '✗' : '✓', cells: [name, version ?? ''], problem };
}

/** No backend is required, so one that is absent takes one line and is not marked as a fault. */
function backendRow({ name, version, installed, loggedIn, providers, problem }: BackendCheck): Row {
  const cells = [name, version ?? ''];
  if (installed && loggedIn) {
    return {
      mark: '✓',
      cells: [...cells, providers.length > 0 ? `logged in to ${providers.join(', ')}` : 'logged in'],
    };
  }
  const brief = problem && `${problem.text.replace(`${name} is `, '')} → ${problem.remedy}`;
  return brief && brief.length <= 65 ? { mark: '-', cells: [...cells, brief] } : { mark: '-', cells, problem };
}

function laneRow({ id, backend, model, fallback, answers, problem, seconds }: LaneCheck): Row {
  const remarks = [
    answers !== null && answers !== model ? `using ${answers}` : fallback.length > 0 && `then ${fallback.join(', ')}`,
    seconds !== undefined && `answered in ${formatSeconds(seconds)}`,
  ];
  const mark = answers === null ? '✗' : problem ? '!' : '✓';
  return { mark, cells: [id, backend, model, remarks.filter(Boolean).join(', ')], problem };
}

export function renderCheckup({ ok, summary, tools, backends, lanes, quotas, notes }: Checkup): string {
  const spent = quotas.map(({ backend, model, until }) => ({ mark: '!', cells: [backend, model, `until ${until}`] }));
  const lines = [
    ...section('Tools', tools.map(toolRow)),
    ...section('Backends', backends.map(backendRow)),
    ...section('Panel', lanes.map(laneRow)),
    ...section('Out of quota', spent),
    ...notes.flatMap((note) => [...indented(note, ''), '']),
    ...indented(`${ok ? 'READY' : 'NOT READY'}: ${summary}`, ''),
  ];
  return `${lines.join('\n')}\n`;
}
