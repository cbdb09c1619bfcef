import { type Finding, isOpenMustFix, shownVote, statusOf } from './finding.ts';
import type { Opinion } from './report.ts';
import type { Round } from './review.ts';

export function questionId(finding: Finding): string {
  return `ask:${finding.id}`;
}

/** Every open P0-P2 once the code has changed, and a lesser finding only when its own lines have. Never a key, which lanes cannot see. */
export function needsRecheck(finding: Finding): boolean {
  if (!finding.stale || finding.secret) return false;
  const status = statusOf(finding);
  return status === 'fixed' || isOpenMustFix(finding) || (status !== 'refused' && shownVote(finding).changed === true);
}

/** Fixed when most lanes that answered say so, and at least two where the panel has two. Silence keeps it open. */
export function withRechecks(finding: Finding, heard: Opinion[], round: Round): Finding {
  const isRecheck = ({ status }: Opinion): boolean => status === 'present' || status === 'fixed';
  const opinions = [
    ...finding.opinions.filter((opinion) => opinion.round === round.number || !isRecheck(opinion)),
    ...heard,
  ];
  const answers = opinions.filter((opinion) => opinion.round === round.number);
  const doubters = new Set(answers.filter(({ status }) => status !== 'fixed').map(({ lane }) => lane));
  const confirmers = new Set(answers.filter(({ lane }) => !doubters.has(lane)).map(({ lane }) => lane));
  const fixed =
    !finding.seenIn.includes(round.exactKey) &&
    confirmers.size > doubters.size &&
    confirmers.size >= Math.min(2, round.panel.length);
  const others = finding.fixedIn.filter((key) => key !== round.exactKey);
  return {
    ...finding,
    opinions,
    fixedRound: fixed ? round.number : undefined,
    fixedIn: fixed ? [...others, round.exactKey] : others,
  };
}
