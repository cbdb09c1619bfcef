import { groupBy } from './collections.ts';
import { type CastVote, canBeDisputed, type Finding, newFinding, ratingOf, shownVote, statusOf } from './finding.ts';
import { groupVotes } from './matching/index.ts';

/** The two disputes that need no second model. */
function disputeByRule(finding: Finding, votes: CastVote[]): Finding {
  const { severity } = ratingOf(finding);
  if (!canBeDisputed(finding) || severity === 'P3') return finding;
  const dispute = (reason: string): Finding => ({ ...finding, checked: true, dispute: { by: [], reason, severity } });
  if (votes.every((vote) => vote.nowhere))
    return dispute('The place it cites is in neither the base nor the snapshot.');
  if (severity === 'P2' && votes.every((vote) => vote.outsideDelta)) {
    return dispute('One model raised it on code that an earlier round had covered. --full reviews that code again.');
  }
  return finding;
}

/** Votes for a known defect. They show that it is in this change, whatever was said of it before. */
export function withVotes(finding: Finding, votes: CastVote[], changeKey: string): Finding {
  if (votes.length === 0) return finding;
  const status = statusOf(finding);
  const outdated = status === 'fixed' || shownVote(finding).changed === true;
  // A model's dispute stands against the same claim on the same code. A rule's stands only while the rule applies.
  const disputeStands = !outdated && Boolean(finding.dispute?.by.length);
  const updated: Finding = {
    ...finding,
    votes: outdated ? [...votes, ...finding.votes] : [...finding.votes, ...votes],
    checked: finding.checked && (disputeStands || status === 'open' || status === 'refused'),
    dispute: disputeStands ? finding.dispute : undefined,
    fixedRound: undefined,
    seenIn: [...new Set([...finding.seenIn, changeKey])],
    fixedIn: [],
    edits: [],
    stale: false,
  };
  return status === 'disputed' && !disputeStands ? disputeByRule(updated, votes) : updated;
}

/** Like `groupVotes`, but a lane that repeats itself word for word, as it may in each shard, names one defect. */
export function groupDefects(votes: CastVote[], findings: Finding[]): { groups: CastVote[][]; joined: CastVote[][] } {
  const keyOf = ({ lane, file, line, title, detail }: CastVote): string =>
    JSON.stringify([lane, file, line, title, detail]);
  const copies = groupBy(votes, keyOf);
  const firsts = [...copies.values()].map(([first]) => first as CastVote);
  const { groups, joined } = groupVotes(
    firsts,
    findings.map((finding) => finding.votes),
  );
  const withCopies = (group: CastVote[]): CastVote[] => group.flatMap((vote) => copies.get(keyOf(vote)) ?? []);
  return { groups: groups.map(withCopies), joined: joined.map(withCopies) };
}

/** Gives each vote to the finding that it repeats, or to a new one. */
export function mergeVotes(findings: Finding[], votes: CastVote[], changeKey: string): Finding[] {
  if (votes.length === 0) return findings;
  const reported = findings.filter((finding) => !finding.secret);
  const { groups, joined } = groupDefects(votes, reported);
  const taken = new Set(findings.map(({ id }) => id));
  return [
    ...findings.filter((finding) => finding.secret),
    ...reported.map((finding, n) => withVotes(finding, joined[n] ?? [], changeKey)),
    ...groups.map((group) => disputeByRule(newFinding(group, taken, changeKey), group)),
  ];
}
