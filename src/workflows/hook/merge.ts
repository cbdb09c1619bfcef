import { mergedTree } from '../../change/merged-tree.ts';
import { writeSettings } from '../../hooks/settings.ts';
import { type Passed, passedOf, writePassed } from '../../ledger/passed.ts';
import type { Repository } from '../../system/repository.ts';
import { openGate, passes } from '../gate.ts';
import { resultOf } from '../session/index.ts';
import { type HookContext, protectionOf, shellPatterns, upstreamOf } from './protected.ts';
import { refusalOf } from './refusal.ts';

/** A pull gives no name, and `gate` itself picks among several branches. */
function nameOf({ refs }: Repository, commit: string, typed: string): string {
  const branches = [...refs].flatMap(
    ([ref, tip]) => (tip.commit === commit && /^refs\/heads\/(.*)/.exec(ref)?.[1]) || [],
  );
  return branches.find((branch) => branch === typed || branches.length === 1) ?? commit;
}

/** The merged commits that are in neither the branch nor its upstream, each by its branch's name if it has one. */
async function newHeads(repository: Repository, branch: string): Promise<string[]> {
  const heads: string[] = [];
  for (const [variable, name = ''] of Object.entries(process.env)) {
    const commit = /^GITHEAD_([0-9a-f]{40,64})$/.exec(variable)?.[1];
    // An id that is missing here was inherited from a merge in another repository.
    const question = ['--ignore-missing', '-1', `${commit}`, '--not', 'HEAD', upstreamOf(repository, branch), '--'];
    if (!commit || !(await repository.git.text(['rev-list', ...question]))) continue;
    heads.push(nameOf(repository, commit, name));
  }
  return heads;
}

/** Notes what a merge with no conflict will give, so that pushing it, squashed or not, needs no second review. */
async function expectMerge(repository: Repository, base: string, merged: Passed[]): Promise<void> {
  const tree = await mergedTree(repository, [base, ...merged.flatMap(({ head }) => head ?? [])]);
  const sources = merged.flatMap((passed) => passed.sources);
  const admitted = merged.every((passed) => passed.admitted);
  if (tree) writePassed(repository.stateDir, { base, tree, head: null, commits: 1, sources, admitted });
  for (const passed of merged) writePassed(repository.stateDir, passed);
}

export async function guardMerge(context: HookContext): Promise<string[]> {
  const { repository, config } = context;
  const { branch, head } = repository;
  if (!branch || !head) return [];
  const heads = await newHeads(repository, branch);
  if (heads.length === 0) return [];
  const protection = await protectionOf(context);
  if (repository.config.has('crossreview.hook')) {
    await writeSettings(repository, { protected: shellPatterns(repository, protection) });
  }
  if (!protection.covers(branch)) return [];

  const refusal: string[] = [];
  const merged: Passed[] = [];
  for (const rev of heads) {
    const session = await openGate({ repository, rev, base: branch, config });
    const { report } = resultOf(session);
    if (passes(report)) merged.push(passedOf(session.review, report));
    else refusal.push(...refusalOf(`the gate keeps ${session.target.scope?.name} out of ${branch}`, report));
  }
  if (refusal.length === 0) await expectMerge(repository, head, merged);
  return refusal;
}
