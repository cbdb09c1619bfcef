import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Argv } from 'yargs';
import type { ChangedFile } from '../core/diff.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import type { Report, Verdict } from '../core/report.ts';
import { type FormatName, formatNames, formatOfFile, renderReport } from '../report/index.ts';
import { errorCode } from '../system/files.ts';

export interface OutputOptions {
  format?: string | undefined;
  output?: string | undefined;
}

interface Extra {
  /** The masked diff. It is asked for only when the format shows it. */
  files?: () => Promise<ChangedFile[]>;
  detailed?: boolean;
}

const exitCodes: Record<Verdict, number> = { clear: 0, empty: 0, blocked: 1, inconclusive: 3 };

function parseFormat(text: string): FormatName {
  const wanted = text.trim().toLowerCase();
  const name = wanted === 'md' ? 'markdown' : formatNames.find((known) => known === wanted);
  if (!name) throw new UsageError(`No format is called "${text}". Choose from: ${formatNames.join(', ')}.`);
  return name;
}

function writing<Result>(path: string, step: () => Result): Result {
  try {
    return step();
  } catch (error) {
    throw new UsageError(`Cannot write ${path}: ${messageOf(error)}. Give --output another place.`);
  }
}

/** Throws for a path below a file, which `throwIfNoEntry` passes over on Node 24. */
function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return false;
    throw error;
  }
}

function fileTarget({ format, output }: OutputOptions): { path: string; format: FormatName } | undefined {
  if (output === undefined || output === '-') return undefined;
  if (output === '' || output.endsWith('/') || writing(output, () => isFolder(output))) {
    throw new UsageError(`--output "${output}" is not a file name. Give one such as report.html.`);
  }
  const name = format === undefined ? formatOfFile(output) : parseFormat(format);
  if (!name) throw new UsageError(`The name ${output} does not tell the format. Add --format.`);
  return { path: output, format: name };
}

/** What stdout gets: with `--output`, the text fix list. */
export function stdoutFormat(options: OutputOptions): FormatName {
  return fileTarget(options) ? 'text' : parseFormat(options.format ?? 'text');
}

/** Both are checked as they are parsed, before a round is paid for. Given twice, the last one counts. */
export function outputOptions<Options>(yargs: Argv<Options>): Argv<Options & OutputOptions> {
  const last = (value: string | string[]): string => [value].flat().at(-1) as string;
  return yargs
    .option('format', {
      type: 'string',
      requiresArg: true,
      describe: `One of ${formatNames.join(', ')}`,
      coerce: (value: string | string[]): string => parseFormat(last(value)),
    })
    .option('output', {
      type: 'string',
      requiresArg: true,
      describe: 'Write the report to this file, and print the fix list',
      coerce: last,
    })
    .check((options) => Boolean(stdoutFormat(options)));
}

/** A reader that has left, as `head` does, is no error. */
export function printText(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(text, (error) => {
      if (!error) return resolve();
      // The stream is about to emit the same error, which would end the process.
      process.stdout.once('error', () => {});
      if (errorCode(error) === 'EPIPE') resolve();
      else reject(new UsageError(`Cannot print the report: ${error.message}. Send it somewhere else.`));
    });
  });
}

/** Written in place, since the name may be a link, a pipe or a device. */
function save(path: string, text: string): void {
  writing(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  });
}

/** Returns the verdict's exit code. */
export async function printReport(report: Report, options: OutputOptions, extra: Extra = {}): Promise<number> {
  const render = async (format: FormatName, terminal: boolean): Promise<string> =>
    renderReport(format, report, {
      width: terminal ? Math.max(40, Math.min(process.stdout.columns || 80, 100)) : 80,
      color: terminal && !process.env.NO_COLOR && process.env.TERM !== 'dumb',
      files: format === 'html' ? await extra.files?.() : undefined,
      detailed: extra.detailed,
    });
  await printText(await render(stdoutFormat(options), process.stdout.isTTY === true));
  const file = fileTarget(options);
  if (file) save(file.path, await render(file.format, false));
  return exitCodes[report.verdict];
}
