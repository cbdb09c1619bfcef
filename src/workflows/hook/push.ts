import { isAncestor, latestShared } from '../../change/revisions.ts';
import { readSetting } from '../../hooks/settings.ts';
import { defaultBranch, type Repository } from '../../system/repository.ts';
import { checkGate, passes } from '../gate.ts';
import { lastSound } from './history.ts';
import { type HookContext, type Protection, protectedBranches, protectionOf, upstreamOf } from './protected.ts';
import { refusalOf } from './refusal.ts';

/** A branch on the remote, which moves from `from` to `to`. */
interface Update {
  source: string;
  branch: string;
  from: string | undefined;
  to: string;
}

/** Deletes and tags are left out: they add nothing to a branch. */
function updatesIn(input: string): Update[] {
  const isZero = (id: string): boolean => /^0+$/.test(id);
  // The source is as the user typed it, so it may hold spaces.
  return [...input.matchAll(/^(.+) ([0-9a-f]+) refs\/heads\/(\S+) ([0-9a-f]+)$/gm)].flatMap(
    ([, source = '', to = '', branch = '', from = '']) =>
      isZero(to) ? [] : { source, branch, to, from: isZero(from) ? undefined : from },
  );
}

const isHere = async ({ git }: Repository, commit: string): Promise<boolean> =>
  (await git.ask(['cat-file', '-e', commit])) !== null;

/** A first push may carry years of work from before the gate. */
async function tipsAtInstall(repository: Repository): Promise<string[]> {
  const tips: string[] = [];
  for (const commit of await readSetting(repository, 'since')) if (await isHere(repository, commit)) tips.push(commit);
  return tips;
}

/** The default branch without its unpushed commits: as the remote has it, or else as it was at the install. */
async function settledDefault(repository: Repository, remote: string, updates: Update[]): Promise<string> {
  const { refs, emptyTree } = repository;
  const usual = defaultBranch(repository);
  if (!usual?.tips[0]) return emptyTree;
  const told = updates.find(({ branch }) => branch === usual.name)?.from;
  if (told && (await isHere(repository, told))) return told;
  const known = refs.get(`refs/remotes/${remote}/${usual.name}`) ?? refs.get(upstreamOf(repository, usual.name));
  return known?.commit ?? (await latestShared(repository, usual.tips[0], await tipsAtInstall(repository))) ?? emptyTree;
}

/** What is in a protected branch of this remote, or was pulled into one here, needs no review. */
function publishedTips(repository: Repository, remote: string, protection: Protection): string[] {
  const prefix = `refs/remotes/${remote}/`;
  const upstreams = protectedBranches(repository, protection)
    .map((branch) => upstreamOf(repository, branch))
    .filter((ref) => ref.startsWith('refs/remotes/'));
  return [...repository.refs]
    .filter(
      ([ref]) => upstreams.includes(ref) || (ref.startsWith(prefix) && protection.covers(ref.slice(prefix.length))),
    )
    .map(([, { commit }]) => commit);
}

async function guardUpdate(
  { repository, config }: HookContext,
  remote: string,
  protection: Protection,
  { source, branch, from, to }: Update,
): Promise<string[]> {
  const what = `nothing was pushed to ${branch}`;
  if (from && !(await isHere(repository, from))) {
    return [`cross-review: ${what}: it has commits that this clone lacks.`, '  Fetch them first: git fetch'];
  }
  const trusted = [...(from ? [from] : []), ...publishedTips(repository, remote, protection)];
  if (trusted.length === 0) trusted.push(...(await tipsAtInstall(repository)));
  const sound = await lastSound(repository, to, trusted, protection.settings.ignore);
  if (sound === to) return [];
  const shared = await latestShared(repository, to, trusted);
  const isPastShared = sound !== repository.emptyTree && (!shared || (await isAncestor(repository, shared, sound)));
  const start = isPastShared ? sound : shared;
  if (!start) {
    return [
      `cross-review: ${what}: its first commit has not been reviewed, and has no base for the gate.`,
      '  Review it with cross-review --commit REV, then push this once with git push --no-verify',
    ];
  }
  const tracking = `${remote}/${branch}`;
  const base = repository.refs.get(`refs/remotes/${tracking}`)?.commit === start ? tracking : start.slice(0, 12);
  const rev = repository.refs.get(source)?.commit === to ? source.replace('refs/heads/', '') : to;
  const { report } = await checkGate({ repository, rev, base, config });
  return passes(report)
    ? []
    : refusalOf(`the gate keeps the work since ${base} out of ${branch} on the remote`, report);
}

/** `input` is what git gives a pre-push hook. */
export async function guardPush(context: HookContext, remote: string, input: string): Promise<string[]> {
  const { repository } = context;
  const updates = updatesIn(input);
  if (updates.length === 0) return [];
  // The local tip is itself being pushed, so it can add protection but not take any away.
  const theirs = await protectionOf(context, await settledDefault(repository, remote, updates));
  const ours = await protectionOf(context);
  const refusal: string[] = [];
  for (const update of updates.filter(({ branch }) => theirs.covers(branch) || ours.covers(branch))) {
    refusal.push(...(await guardUpdate(context, remote, theirs, update)));
  }
  return refusal;
}
