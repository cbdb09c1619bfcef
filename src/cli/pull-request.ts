import type { Options } from 'yargs';
import { UsageError } from '../core/errors.ts';
import type { Report } from '../core/report.ts';
import { inertLine } from '../report/inert.ts';
import type { PullRequest } from '../workflows/pull-request.ts';
import { textOption } from './command.ts';

export interface PullOptions {
  pr?: number;
  rev?: string;
  comment?: boolean;
  decisions?: boolean;
  config?: string;
}

function parsePullNumber(value: string | string[]): number {
  const written = [value].flat().at(-1) as string;
  const digits = /^#?([1-9]\d{0,9})$/.exec(written.trim())?.[1];
  if (digits) return Number(digits);
  throw new UsageError(`--pr takes the number of a pull request, not "${written}".`);
}

export const pullOptions = {
  pr: { type: 'string', nargs: 1, describe: 'A GitHub pull request, by number', coerce: parsePullNumber },
  comment: { type: 'boolean', describe: 'Post inline comments and one summary' },
  decisions: { type: 'boolean', describe: "Import the pull request's .cross-review/decisions.json" },
} as const satisfies Record<string, Options>;

/** For a checkout with no branch to keep the review with, as in CI. */
export const nameOption = {
  ...textOption('Keep the review under this name, where there is no branch'),
  conflicts: 'pr',
};

export function say(text: string): void {
  process.stderr.write(`${inertLine(text)}\n`);
}

export interface Chosen {
  /** What `--pr` adds to a request. */
  selection?: PullRequest['selection'] & { pr: number };
  /** Posts the report, if that was asked for. */
  post(report: Report): Promise<void>;
}

/** Without `--pr` it loads and does nothing. */
export async function choosePull(options: PullOptions): Promise<Chosen> {
  if (options.pr === undefined) {
    if (!options.comment && !options.decisions) return { post: async () => {} };
    throw new UsageError(`--${options.comment ? 'comment' : 'decisions'} needs --pr, with a pull request's number.`);
  }
  const { openPullRequest } = await import('../workflows/pull-request.ts');
  const pull = await openPullRequest(options.pr, options.rev, say);
  if (options.decisions) await pull.importDecisions(options.config);
  return {
    selection: { ...pull.selection, pr: options.pr },
    post: async (report) => (options.comment ? pull.comment(report) : undefined),
  };
}
