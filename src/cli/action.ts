import { type Command, defineCommand } from './command.ts';
import { printReport } from './output.ts';
import { withProgress } from './progress.ts';
import { say } from './pull-request.ts';

/** What action.yml runs. It takes its inputs from the environment. */
export const action: Command = defineCommand({
  command: 'github-action',
  describe: false,
  builder: (yargs) => yargs,
  async run(): Promise<number> {
    const { runAction } = await import('../workflows/action.ts');
    const { report, lane, publish } = await withProgress({}, (progress) => runAction(progress, say));
    // One lane has no verdict of its own. It fails only when it gave no answer, so that "Re-run failed jobs" finds it.
    const laneCode = report.lanes.some(({ status }) => status === 'failed') ? 3 : 0;
    const code = lane ? laneCode : await printReport(report, { format: 'github' });
    await publish();
    return code;
  },
});
