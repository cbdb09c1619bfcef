import type { Argv } from 'yargs';
import { UsageError } from '../core/errors.ts';
import { inert, inertLine } from '../report/inert.ts';
import type { PatchRequest } from '../workflows/fix/patching.ts';
import type { Fixed } from '../workflows/fix/rounds.ts';
import { type GlobalOptions, textOption } from './command.ts';
import { type OutputOptions, outputOptions, printReport, printText, stdoutFormat } from './output.ts';
import { withProgress } from './progress.ts';
import { timeoutOption } from './timeout.ts';

type PatchOptions = GlobalOptions & OutputOptions & Pick<PatchRequest, 'yes' | 'rounds' | 'base' | 'timeout'>;

const mostRounds = 20;

function parseRounds(written: string): number {
  const rounds = Number(written);
  if (Number.isInteger(rounds) && rounds >= 1 && rounds <= mostRounds) return rounds;
  throw new UsageError(`--rounds takes a whole number from 1 to ${mostRounds}, not "${written}".`);
}

/** The options that `fix` and `execute` share. */
export function patchOptions(yargs: Argv<GlobalOptions>, rounds: number): Argv<PatchOptions> {
  const text = textOption('Fix and review up to this many times');
  return outputOptions(yargs).options({
    yes: { type: 'boolean', alias: 'y', default: false, describe: 'Go ahead without asking' },
    rounds: { ...text, default: String(rounds), coerce: (value) => parseRounds(text.coerce(value)) },
    base: textOption('Review against this branch or commit'),
    timeout: timeoutOption,
  }) as Argv<PatchOptions>;
}

/** Text for a person. It keeps out of stdout when a program is to read that. */
export async function show(options: OutputOptions, text: string): Promise<void> {
  const safe = `${inert(text.trimEnd())}\n\n`;
  if (stdoutFormat(options) === 'text') await printText(safe);
  else process.stderr.write(safe);
}

export function isForPerson(options: OutputOptions): boolean {
  return stdoutFormat(options) === 'text' && !options.output;
}

/** A program finds in the report's notes why work was left undone. Returns the verdict's exit code. */
export function printFixed({ report, files, stops }: Fixed, options: OutputOptions): Promise<number> {
  const notes = isForPerson(options) ? report.notes : [...report.notes, ...stops];
  return printReport({ ...report, notes }, options, { files });
}

/** These come last, where they are not missed. */
export function printClosing(lines: string[]): void {
  process.stderr.write(lines.map((line) => `${inertLine(line)}\n`).join(''));
}

export function withPatchRequest<T>(options: PatchOptions, run: (request: PatchRequest) => Promise<T>): Promise<T> {
  const { config, base, timeout, output, yes, rounds } = options;
  return withProgress(options, (progress) =>
    run({ config, base, timeout, output, yes, rounds, progress, show: (text) => show(options, text) }),
  );
}
