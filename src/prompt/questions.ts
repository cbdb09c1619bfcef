import type { ChangedFile } from '../core/diff.ts';
import { type Finding, ratingOf, shownVote } from '../core/finding.ts';
import { questionId } from '../core/recheck.ts';
import { oneLine, shorten } from '../core/text.ts';
import { describePlace } from '../core/vote.ts';
import { excerptAt } from './excerpt.ts';
import { makePart, type Part } from './parts.ts';

/** Never says who raised it. */
export function findingLine(finding: Finding): string {
  const vote = shownVote(finding);
  return oneLine(`[${finding.id}] ${ratingOf(finding).severity} ${describePlace(vote)} ${shorten(vote.title, 200)}`);
}

function codeFor(finding: Finding, files: Map<string, string[]>, margin: number, changed?: ChangedFile): string {
  const vote = shownVote(finding);
  if (vote.file === null) return '';
  const lines = files.get(vote.file);
  return lines || changed
    ? `The code now:\n${excerptAt(vote, lines ?? [], margin, changed)}`
    : 'That file is gone, or is not shown.\n';
}

/** Asks whether an open finding is still there. */
export function recheckPart(finding: Finding, files: Map<string, string[]>, left: boolean): Part {
  const { file, detail, quote, changed } = shownVote(finding);
  const was = changed && quote ? `It was: ${shorten(oneLine(quote), 160)}\n` : '';
  const moved = left ? 'Its file is no longer in the change.\n' : '';
  const text = `${findingLine(finding)}\n${detail && `${shorten(oneLine(detail), 400)}\n`}${was}${codeFor(finding, files, 2)}${moved}\n`;
  return makePart({ id: questionId(finding), path: file ?? '', heading: '', text, from: 0, to: 0 });
}

/** A lone claim with the code that it is about, for a checker. */
export function claimText(finding: Finding, files: Map<string, string[]>, changed: ChangedFile | undefined): string {
  const { detail } = shownVote(finding);
  return `${findingLine(finding)}\n${detail && `${shorten(oneLine(detail), 1500)}\n`}${codeFor(finding, files, 15, changed)}\n`;
}

export function refusalLine(finding: Finding): string {
  const vote = shownVote(finding);
  const why = `${finding.refusal?.reason}: ${shorten(finding.refusal?.note ?? '', 120)}`;
  return oneLine(`${describePlace(vote)} ${shorten(vote.title, 120)} (${why})`);
}
