import { appendTo } from './collections.ts';
import { canBeDisputed, type Finding, isOpenMustFix, ratingOf, shownVote, statusOf } from './finding.ts';
import { withVotes } from './merge.ts';
import type { Opinion } from './report.ts';
import type { Round } from './review.ts';

export interface Checker {
  model: string;
  vendor: string;
}

export function checkId(finding: Finding): string {
  return `check:${finding.id}`;
}

export function needsCrossCheck(finding: Finding): boolean {
  return !finding.checked && !finding.escalation && isOpenMustFix(finding) && !ratingOf(finding).consensus;
}

/** How many other models it takes to dispute the finding. */
function objectionsNeeded(finding: Finding, panelModels: number): number {
  return ratingOf(finding).severity === 'P1' && panelModels > 2 ? 2 : 1;
}

/** Shares the findings between at most two checkers: as many as possible fully checked, by another vendor, in few calls. */
export function assignChecks<C extends Checker>(
  findings: Finding[],
  checkers: C[],
  panelModels: number,
): Map<C, Finding[]> {
  const vendors = new Map(checkers.map(({ model, vendor }) => [model, vendor]));
  const plans = checkers.flatMap((first) =>
    checkers.map((second) => {
      const batches = new Map<C, Finding[]>();
      let score = 0;
      for (const finding of findings) {
        const { model } = shownVote(finding);
        const foreign = (checker: C): number => Number(checker.vendor !== vendors.get(model));
        const needed = objectionsNeeded(finding, panelModels);
        const chosen = [...new Set([first, second])]
          .filter((checker) => checker.model !== model)
          .sort((a, b) => foreign(b) - foreign(a))
          .slice(0, needed);
        for (const checker of chosen) {
          appendTo(batches, checker, finding);
          score += (10 + foreign(checker)) / needed + (chosen.length === needed ? 5 : 0) / needed;
        }
      }
      return { batches, score: score - batches.size / 10 };
    }),
  );
  return plans.sort((a, b) => b.score - a.score)[0]?.batches ?? new Map();
}

function withObjections(finding: Finding, round: Round): Finding {
  const objections = finding.opinions.filter(
    ({ status, reason, round: number }) =>
      number === round.number && (status === 'wrong' || status === 'minor') && reason.trim(),
  );
  const by = [...new Set(objections.map(({ model }) => model))];
  if (!canBeDisputed(finding) || by.length < objectionsNeeded(finding, round.quorum.panelModels)) return finding;
  const reason = objections.map((objection) => objection.reason).join(' ');
  return { ...finding, dispute: { by, reason, severity: ratingOf(finding).severity } };
}

export type Ruling = Opinion & { id: string; of?: string };

/** Applies what checkers said. A confirmation changes nothing, and no model rules on its own claim. */
export function withCrossChecks(findings: Finding[], rulings: Ruling[], round: Round): Finding[] {
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  const grown = new Set<string>();
  const joinsFirst = rulings.toSorted((a, b) => Number(b.status === 'duplicate') - Number(a.status === 'duplicate'));
  for (const { id, of = '', ...opinion } of joinsFirst) {
    const finding = byId.get(id);
    if (!finding || !needsCrossCheck(finding) || shownVote(finding).model === opinion.model) continue;
    const twin = opinion.status === 'duplicate' && of !== id ? byId.get(of) : undefined;
    if (twin && !twin.secret && statusOf(twin) === 'open') {
      byId.set(of, withVotes({ ...twin, opinions: [...twin.opinions, opinion] }, finding.votes, round.exactKey));
      byId.delete(id);
      grown.add(of);
    } else {
      const heard = { ...finding, opinions: [...finding.opinions, opinion] };
      // An objection was made to the finding alone, and says nothing of what has just joined it.
      byId.set(id, grown.has(id) ? heard : withObjections(heard, round));
    }
  }
  return [...byId.values()];
}
