import type { ChainResult, ChainStep, StepResult } from '../core/chain.ts';
import { count } from '../core/text.ts';
import { columns } from './columns.ts';
import { inert, inertLine } from './inert.ts';
import { formatSeconds } from './units.ts';

export function renderStepHeading({ name, backend }: ChainStep, number: number, total: number): string {
  return `${inertLine(`[${number}/${total}] ${name ?? `Step ${number}`} (${backend})`)}\n`;
}

export function renderStepOutput({ output, error }: StepResult): string {
  return `${error === undefined ? inert(output.trimEnd()) : inertLine(`Failed: ${error}`)}\n\n`;
}

export function renderChainSummary(chain: ChainResult): string {
  const rows = [
    ['STEP', 'BACKEND', 'STATUS', 'DURATION', 'NAME'],
    ...chain.results.map(({ step, backend, exit_code, duration_seconds, name }) =>
      [`${step}`, backend, exit_code === 0 ? 'OK' : 'FAILED', formatSeconds(duration_seconds), name || '-'].map(
        inertLine,
      ),
    ),
  ];
  const widths = [0, 1, 2, 3].map((n) => Math.max(...rows.map((row) => columns(row[n] ?? ''))));
  const pad = (cell: string, n: number): string => cell + ' '.repeat(Math.max((widths[n] ?? 0) - columns(cell), 0));
  const done = `${chain.completed_steps} of ${count(chain.total_steps, 'step')} completed`;
  const stop = chain.failed_step > 0 ? ` Stopped at step ${chain.failed_step}.` : '';
  const total = `${done} in ${formatSeconds(chain.total_duration_seconds)}.${stop}`;
  return `${rows.map((row) => row.map(pad).join('  ')).join('\n')}\n\n${total}\n`;
}
