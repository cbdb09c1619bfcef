import { type Command, defineCommand } from './command.ts';
import { isForPerson, patchOptions, printClosing, printFixed, show, withPatchRequest } from './patch-options.ts';

export const execute: Command = defineCommand({
  command: 'execute <plan>',
  describe: 'Carry out a plan: write the patch, check it, then review and fix until clear',
  builder: (yargs) =>
    patchOptions(yargs, 3)
      .positional('plan', { type: 'string', demandOption: true, describe: 'A file, - for stdin, or the task as text' })
      // Without this, yargs drops a lone "-".
      .nargs('plan', 1),
  async run(options): Promise<number> {
    const { runExecute } = await import('../workflows/execute/index.ts');
    const run = await withPatchRequest(options, (request) => runExecute(request, options.plan));
    const { summary, stops, folder } = run;
    // A person needs no empty report, but a program does, and an older report file must not stay.
    const code = summary || !isForPerson(options) ? await printFixed(run, options) : 3;
    if (summary) await show(options, `\n${summary}`);
    const resume = 'Run the same command to resume. To redo the last stage, first delete its file in';
    printClosing([...stops, `${code === 0 ? 'Done. The stage files are archived in' : resume} ${folder}`]);
    return code;
  },
});
