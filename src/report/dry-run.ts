import { markdownTable } from 'markdown-table';
import type { DryRun } from '../core/dry-run.ts';
import { count } from '../core/text.ts';
import { inertLine } from './inert.ts';
import { formatTokens } from './units.ts';

export function renderDryRun(plan: DryRun): string {
  const { description, lanes, quorum, providers, files, skipped, rechecks, shards, calls, estimatedTokens, notes } =
    plan;
  const rows = lanes.map(({ id, backend, model, fallback }) =>
    [id, backend, model, fallback.join(', ')].map(inertLine),
  );
  const list = (title: string, items: string[]): string[] =>
    items.length > 0 ? [[title, ...items.map((item) => `  ${inertLine(item)}`)].join('\n')] : [];
  const cost =
    calls === 0
      ? 'A round would make no call.'
      : `A round would make ${count(calls, 'call')} (${count(shards, 'shard')}, ${count(rechecks, 'recheck')}) to ${providers.join(', ')}, ` +
        `with about ${formatTokens(estimatedTokens)} prompt tokens in all. The cross-check may add two calls.`;
  return `${[
    inertLine(`Dry run: ${description}`),
    `${markdownTable([['Lane', 'Backend', 'Model', 'Fallback'], ...rows])}\nQuorum: ${quorum}`,
    ...list('Files to send', files),
    ...list(
      'Skipped',
      skipped.map(({ file, reason }) => `${file} (${reason})`),
    ),
    ...notes.map(inertLine),
    inertLine(cost),
  ].join('\n\n')}\n`;
}
