import type { ReportedFinding } from '../../core/report.ts';
import { count } from '../../core/text.ts';
import { loadGuards, mostFiles } from '../../patches/guards.ts';
import { fixGoal } from '../../patches/prompts.ts';
import { isIncomplete } from '../../report/wording.ts';
import type { Result } from '../session/index.ts';
import { settle } from './attempts.ts';
import { withBench, write } from './bench.ts';
import { deliver } from './deliver.ts';
import { note, type Patching, review, Stopped, workTree } from './patching.ts';

/** The review of the work tree as it is now. */
export interface Fixed extends Result {
  /** Why some of the work was not done. */
  stops: string[];
}

const idsOf = (findings: ReportedFinding[]): string => findings.map(({ id }) => id).join(', ');

/** One patch may touch only so many files, so a longer fix list takes several. */
function inBatches(findings: ReportedFinding[]): ReportedFinding[][] {
  const files = [...new Set(findings.map(({ file }) => file))];
  return Array.from({ length: Math.ceil(files.length / mostFiles) }, (_, n) =>
    findings.filter(({ file }) => Math.floor(files.indexOf(file) / mostFiles) === n),
  );
}

/** Why a finding is left as it is, by id. */
type GivenUp = Map<string, string>;

function giveUp(givenUp: GivenUp, findings: ReportedFinding[], why: string): void {
  for (const { id } of findings) givenUp.set(id, why);
}

async function fixOnce(patching: Patching, findings: ReportedFinding[], givenUp: GivenUp): Promise<void> {
  const { repository, policy, settings, plan } = patching;
  const guards = await loadGuards(repository, await workTree(patching), policy);
  for (const { id, file } of findings) {
    const kind = file && guards.ofPath(file);
    if (kind) givenUp.set(id, `Left for a person: it is in ${file}, which is ${kind}.`);
  }
  for (const batch of inBatches(findings.filter(({ id }) => !givenUp.has(id)))) {
    note(patching, `Fixing ${idsOf(batch)}.`);
    try {
      const { patch } = await withBench(
        patching,
        { task: 'fix', goal: fixGoal(batch, plan), places: batch },
        async (bench) => settle(bench, await write(bench), settings.checks),
      );
      await deliver(patching, patch);
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      giveUp(givenUp, batch, error.message);
    }
  }
}

/** Fixes and reviews until no wanted finding is left, the rounds are spent, or a round closes none. */
export async function fixRounds(
  patching: Patching,
  first: Result,
  wanted: (finding: ReportedFinding) => boolean,
): Promise<Fixed> {
  const givenUp: GivenUp = new Map();
  let result = first;
  const toFix = (): ReportedFinding[] => result.report.findings.filter((each) => wanted(each) && !givenUp.has(each.id));
  for (let round = 0; round < patching.rounds && toFix().length > 0; round += 1) {
    await fixOnce(patching, toFix(), givenUp);
    const patched = toFix();
    if (patched.length === 0) break;
    result = await review(patching);
    const open = new Set(toFix().map(({ id }) => id));
    if (patched.every(({ id }) => open.has(id))) {
      const unfinished = 'The patch is applied, but its review did not finish. Run cross-review to finish it.';
      const stuck = 'No progress: the patch is applied, but the review closed no finding.';
      giveUp(givenUp, toFix(), isIncomplete(result.report) ? unfinished : stuck);
    }
  }
  giveUp(givenUp, toFix(), `Still open after ${count(patching.rounds, 'round')} of fixes. --rounds allows more.`);
  // One patch may close a finding that another gave up on.
  const left = result.report.findings.filter(wanted);
  const reasons = new Set(left.map(({ id }) => givenUp.get(id)));
  const stops = [...reasons].map((why) => `${idsOf(left.filter(({ id }) => givenUp.get(id) === why))}: ${why}`);
  return { ...result, stops };
}
