import { UsageError } from '../../core/errors.ts';
import type { ReportedFinding } from '../../core/report.ts';
import { isIncomplete } from '../../report/wording.ts';
import { withFinding } from '../session/stored.ts';
import { note, type PatchRequest, review, startPatching } from './patching.ts';
import { type Fixed, fixRounds } from './rounds.ts';

/** Fixes the findings with these ids, or with none, every finding that blocks. */
export async function runFix(request: PatchRequest, given: string[]): Promise<Fixed> {
  const patching = await startPatching(request);
  const ids: string[] = [];
  for (const id of given) ids.push(await withFinding(patching.round, id, false, async (_, known) => known));
  // Free when the code is as last reviewed, and otherwise the fix list would be out of date.
  const result = await review(patching);
  const { findings } = result.report;
  for (const id of ids) {
    const status = findings.find((finding) => finding.id === id)?.status;
    if (!status) throw new UsageError(`${id} is not on this branch's fix list. cross-review status shows that list.`);
    if (status === 'refused') throw new UsageError(`${id} was refused. Run cross-review reopen ${id} first.`);
  }
  const wanted = ({ id, status, blocking }: ReportedFinding): boolean =>
    ids.length > 0 ? ids.includes(id) && status !== 'fixed' : blocking;
  if (!findings.some(wanted) && !isIncomplete(result.report)) note(patching, 'Nothing to fix.');
  return fixRounds(patching, result, wanted);
}
