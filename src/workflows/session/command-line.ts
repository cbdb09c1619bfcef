import { shellWord } from '../../core/text.ts';
import type { Request, Target } from './target.ts';

/** The command that means the same change again, also after more commits. */
export function commandFor(
  wanted: NonNullable<Request['verb']>,
  request: Request,
  { repository, scope }: Target,
): string {
  const { pr, commit, staged, diff, focus, config, paths = [] } = request;
  const name = pr ? undefined : request.name;
  const committed = scope?.end === 'commit' && commit === undefined && !pr;
  const elsewhere = committed && (scope.branch === null || scope.branch !== repository?.branch);
  // A round takes a bare ancestor of HEAD for its base. Only the gate, or --base, makes it the end.
  const verb = wanted === 'review' && (name || (elsewhere && scope.start.kind === 'recent')) ? 'gate' : wanted;
  const implied = verb === 'review' && elsewhere && scope.start.kind === 'branch' ? scope.start.branch.name : undefined;
  const base = pr ? undefined : (scope?.givenBase?.replace(/^([0-9a-f]{12})[0-9a-f]{28,}$/, '$1') ?? implied);
  const rev = committed && (elsewhere || verb === 'gate') ? (name ? (request.rev ?? 'HEAD') : scope.name) : [];
  const options = { pr: pr?.toString(), base, name, config, ...(verb === 'review' && { commit, diff, focus }) };
  const flags = Object.entries(options).flatMap(([option, value]) => (value ? [`--${option}`, value] : []));
  const words = [
    verb === 'review' ? [] : verb,
    rev,
    flags,
    staged ? '--staged' : [],
    paths.length > 0 ? ['--', ...paths] : [],
  ];
  return ['cross-review', ...words.flat().map(shellWord)].join(' ');
}
