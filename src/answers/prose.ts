// Prose can veto an empty list of findings. These checks lean towards refusing, which costs only a second try.
import { UnreadableAnswer } from '../core/errors.ts';
import { findCitation } from './places.ts';

export const notReviewed =
  /\b(?:can ?not|can['’]t|could ?not|couldn['’]t|unable to|not able to|failed to|did ?not|didn['’]t|won['’]t|will not) (?:\w+ ){0,2}(?:review|read|access|see|open|inspect|analy[sz]e|help|assist|comply|complete|finish)\b(?! any (?:bug|defect|issue|problem))|\b(?:I['’]m|I am) sorry\b|\bI apologi[sz]e|\bno (?:diff|code|changes?) (?:was |were )?(?:provided|given|attached)|\b(?:diff|input|prompt) (?:is|was) (?:empty|missing|truncated|cut off)|\b(?:rate|usage) limit (?:reached|exceeded)|\bquota exceeded|^(?:API )?error:|\bpatch is incorrect|\b(?:request(?:ed)?[ _]changes|changes[ _]requested)\b|无法(?:审|读|访问|完成)|抱歉/im;
const tagged = /\[P[0-3]\]|^[\W\d]{0,12}(?:P[0-3]\b|(?:severity|critical|high|medium|major|bug)\W{0,3}[:\]])/im;
const defectWords =
  /\b(?:bugs?|defects?|issues?|problems?|crash\w*|leaks?|vulnerab\w+|broken|incorrect|wrong|fails?)\b/i;
const saysClean =
  /\b(?:no|(?:not|didn['’]t) (?:find|see) any) (?:(?:real|actual|actionable|new|concrete|genuine|correctness) ){0,2}(?:bugs?|defects?|issues?|problems?|findings?|regressions?)\b|\b(?:found nothing(?: wrong)?|nothing to (?:report|flag))\b|\b(?:is|are|looks?) (?:clean|correct|good|fine|sound)\b|\bLGTM\b|(?:未|没有)发现/gi;
const reservation = /\b(?:but|however|except|otherwise|although|apart from|aside from|besides)\b|但|除了/i;
const supposition = /\b(?:if|when|would|should|unless|not sure)\b/i;
const discovery = /\b(?:found|noticed|spotted|regressions?)\b/i;
const courtesy =
  /^(?:#+ \w|here\b|below\b|(?:my |the |final )?(?:review|result|answer|json|output)\b|done\b|ok(?:ay)?\b|sure\b|thanks\b|hope\b|let me know\b|I(?:['’]ve| have)? (?:\w+ )?(?:reviewed|read|checked|looked)\b)/i;

/** For the other texts of an answer whose list is empty. */
export function refuseContradiction(text: string): void {
  if (notReviewed.test(text)) throw new UnreadableAnswer('its list is empty, but its words say that the review failed');
  if (tagged.test(text)) throw new UnreadableAnswer('its list is empty, but its words report findings');
  if (text.search(saysClean) < 0 && findCitation(text) && defectWords.test(text)) {
    throw new UnreadableAnswer('its list is empty, but its words report findings');
  }
}

function namesDefect(text: string): boolean {
  return findCitation(text) !== undefined || /^[ \t]*(?:[-*+]|\d+[.)]) /m.test(text) || defectWords.test(text);
}

/** Every sentence must be one: a polite opening may lead to a defect. */
function isCourtesy(text: string): boolean {
  if (text.length >= 120 || reservation.test(text) || namesDefect(text) || discovery.test(text)) return false;
  return text.split(/[.!?:;]\s+|\s*\n\s*/).every((sentence) => courtesy.test(sentence));
}

/** Prose around an empty list must be mere courtesy, or end by saying without reservation that nothing was found. */
export function refuseDoubtfulProse(prose: string): void {
  refuseContradiction(prose);
  const last = prose
    .split(/\n[ \t]*\n/)
    .map((paragraph) => paragraph.trim())
    .findLast((text) => /[^\s`*_-]/.test(text) && !isCourtesy(text));
  if (last === undefined) return;
  const rest = last.replace(saysClean, '').replace(/\bnot an? \w+/g, '');
  const stated = last
    .split(/[.!?]\s/)
    .some((sentence) => sentence.search(saysClean) >= 0 && !supposition.test(sentence));
  if (!stated || reservation.test(rest) || namesDefect(rest)) {
    throw new UnreadableAnswer('its list is empty, but its words do not say that nothing was found');
  }
}
