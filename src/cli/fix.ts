import { type Command, defineCommand } from './command.ts';
import { patchOptions, printClosing, printFixed, withPatchRequest } from './patch-options.ts';

export const fix: Command = defineCommand({
  command: 'fix [ids..]',
  describe: 'Turn the fix list into a patch, check it, apply it and review again',
  builder: (yargs) =>
    patchOptions(yargs, 1).positional('ids', {
      type: 'string',
      array: true,
      describe: 'Findings to fix; by default, all that block',
    }),
  async run(options): Promise<number> {
    const { runFix } = await import('../workflows/fix/index.ts');
    const ids = (options.ids ?? []).flatMap((id) => id.split(',')).filter(Boolean);
    const fixed = await withPatchRequest(options, (request) => runFix(request, ids));
    const code = await printFixed(fixed, options);
    printClosing(fixed.stops);
    // A finding that was asked for by id need not block, and is still not fixed.
    return code || Number(fixed.stops.length > 0);
  },
});
