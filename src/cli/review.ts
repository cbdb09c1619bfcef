import { UsageError } from '../core/errors.ts';
import { inert, inertJson } from '../report/inert.ts';
import type { RoundRequest } from '../workflows/round/index.ts';
import { type Command, defineCommand, textOption } from './command.ts';
import { type OutputOptions, outputOptions, printReport, printText, stdoutFormat } from './output.ts';
import { withProgress } from './progress.ts';
import { choosePull, type PullOptions, pullOptions } from './pull-request.ts';
import { timeoutOption } from './timeout.ts';

function checkOneChange(request: RoundRequest, { pr, comment, decisions }: PullOptions): void {
  const { rev, base, commit, staged, diff, paths = [] } = request;
  const ways = Object.entries({
    'a revision or --base': pr === undefined ? (rev ?? base) : base,
    '--pr': pr,
    '--commit': commit,
    '--staged': staged || undefined,
    '--diff': diff,
  });
  const given = ways.filter(([, value]) => value !== undefined).map(([name]) => name);
  if (diff !== undefined && paths.length > 0) given.push('paths');
  if (given.length > 1) throw new UsageError(`${given.join(' and ')} each choose the change. Give only one.`);
  if (paths.length > 0 && (comment || decisions)) {
    throw new UsageError('--comment and --decisions are for a whole pull request. Leave out the paths.');
  }
}

async function printDryRun(request: RoundRequest, options: OutputOptions): Promise<number> {
  const [{ dryRun }, { renderDryRun }] = await Promise.all([
    import('../workflows/round/dry-run.ts'),
    import('../report/dry-run.ts'),
  ]);
  const plan = await dryRun(request);
  const format = stdoutFormat(options);
  await printText(format.endsWith('json') ? inertJson(plan, format === 'ndjson' ? 0 : 2) : renderDryRun(plan));
  return 0;
}

/** False in the background process itself, which goes on to run the round. */
async function sendToBackground(request: RoundRequest): Promise<boolean> {
  const { startInBackground, takeOverInBackground } = await import('../workflows/background.ts');
  if (takeOverInBackground()) return false;
  const { log, status } = await startInBackground(request, process.argv.slice(2));
  await printText(
    inert(`The round is running in the background, with its log in ${log}\nWait for it with: ${status} --wait\n`),
  );
  return true;
}

export const review: Command = defineCommand({
  command: '$0 [rev]',
  describe: 'Run one round of review and print the fix list',
  builder: (yargs) =>
    outputOptions(yargs)
      .positional('rev', { type: 'string', describe: 'A branch, an ancestor of HEAD, or A..B. Paths go after --' })
      .options({
        base: textOption('Review against this branch or commit'),
        commit: textOption('Review one commit'),
        staged: { type: 'boolean', describe: 'Review what is staged' },
        diff: textOption('Review a patch file, or - for stdin'),
        ...pullOptions,
        focus: textOption('What every lane should look at besides the rubric'),
        full: { type: 'boolean', describe: 'Send everything again, and keep open findings' },
        lanes: textOption('Run only these lanes, as in sol,opus'),
        timeout: timeoutOption,
        'dry-run': { type: 'boolean', describe: 'Show what would be sent, and send nothing' },
        background: { type: 'boolean', describe: 'Return at once; status --wait gives the result' },
      }),
  async run(options): Promise<number> {
    const { rev, base, commit, staged, diff, focus, full, timeout, config, output } = options;
    const paths = ((options['--'] ?? []) as unknown[]).map(String);
    const lanes = options.lanes
      ?.split(',')
      .map((id) => id.trim())
      .filter(Boolean);
    const asked = {
      rev,
      base,
      commit,
      staged,
      diff,
      paths,
      focus: focus?.trim(),
      full,
      lanes,
      timeout,
      config,
      output,
    };
    checkOneChange(asked, options);
    // A dry run stores nothing.
    const pull = await choosePull({ ...options, decisions: options.decisions && !options.dryRun });
    const request = { ...asked, ...pull.selection };
    if (options.dryRun) return printDryRun(request, options);
    if (options.background && (await sendToBackground(request))) return 0;
    const { runRound } = await import('../workflows/round/index.ts');
    const { report, files } = await withProgress(options, (progress) => runRound(request, progress));
    const code = await printReport(report, options, { files });
    await pull.post(report);
    return code;
  },
});
