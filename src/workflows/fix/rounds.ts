import { snapshotTree } from '../../change/snapshot.ts';
import type { ReportedFinding } from '../../core/report.ts';
import { count } from '../../core/text.ts';
import { loadGuards, mostFiles } from '../../patches/guards.ts';
import { fixGoal } from '../../patches/prompts.ts';
import type { Result } from '../session.ts';
import { settle } from './attempts.ts';
import { withBench, write } from './bench.ts';
import { deliver } from './deliver.ts';
import { note, type Patching, review, Stopped } from './patching.ts';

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

/** Gives the findings for which a patch was applied. The reason for each of the others goes into `stops`. */
async function fixOnce(patching: Patching, findings: ReportedFinding[], stops: string[]): Promise<ReportedFinding[]> {
  const { repository, policy, settings } = patching;
  const guards = await loadGuards(repository, await snapshotTree(repository, 'work tree'), policy);
  const open = findings.filter(({ id, file }) => {
    const kind = file && guards.ofPath(file);
    if (kind) stops.push(`${id}: Left for a person: it is in ${file}, which is ${kind}.`);
    return !kind;
  });
  const patched: ReportedFinding[] = [];
  for (const batch of inBatches(open)) {
    note(patching, `Fixing ${idsOf(batch)}.`);
    try {
      const { patch } = await withBench(
        patching,
        { goal: fixGoal(batch, patching.plan), places: batch },
        async (bench) => settle(bench, await write(bench), settings.checks),
      );
      await deliver(patching, patch);
      patched.push(...batch);
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      stops.push(`${idsOf(batch)}: ${error.message}`);
    }
  }
  return patched;
}

/** Fixes and reviews until no wanted finding is left, the rounds are spent, or a round closes none. */
export async function fixRounds(
  patching: Patching,
  first: Result,
  wanted: (finding: ReportedFinding) => boolean,
): Promise<Fixed> {
  const stops: string[] = [];
  const givenUp = new Set<string>();
  const toFix = ({ report }: Result): ReportedFinding[] =>
    report.findings.filter((finding) => wanted(finding) && !givenUp.has(finding.id));
  let result = first;
  for (let round = 0; toFix(result).length > 0; round += 1) {
    const findings = toFix(result);
    if (round === patching.rounds) {
      stops.push(`${idsOf(findings)}: Still open after ${count(round, 'round')} of fixes. --rounds allows more.`);
      break;
    }
    const patched = await fixOnce(patching, findings, stops);
    for (const finding of findings) if (!patched.includes(finding)) givenUp.add(finding.id);
    if (patched.length === 0) break;
    result = await review(patching);
    const left = new Set(toFix(result).map(({ id }) => id));
    if (patched.every(({ id }) => left.has(id))) {
      stops.push(`${idsOf(patched)}: No progress: the patch is applied, but the review closed no finding.`);
      break;
    }
  }
  return { ...result, stops };
}
