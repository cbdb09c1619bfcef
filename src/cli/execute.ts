import { type Command, defineCommand } from './command.ts';
import { patchOptions, printClosing, printFixed, show, withPatchRequest } from './patch-options.ts';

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
    const { reviewed, stops, folder, verdict } = run;
    const unreviewed = verdict === 'inconclusive' ? 3 : 1;
    const code = reviewed ? await printFixed({ ...reviewed, stops }, options) : unreviewed;
    if (reviewed) await show(options, `\n${reviewed.summary}`);
    const state = code === 0 ? 'Done. The stage files are archived in' : 'Run the same command to resume from';
    printClosing([...stops, `${state} ${folder}`]);
    return code;
  },
});
