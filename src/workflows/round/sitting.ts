import type { Progress } from '../../core/events.ts';
import { type CurrentReview, type Round, roundOnSnapshot } from '../../core/review.ts';
import { closeRound, nextRound } from '../../core/round.ts';
import { keepTrees, tidy } from '../../ledger/housekeeping.ts';
import { removeAnswers } from '../../ledger/store.ts';
import { authorWarnings, choosePanel, type Panel, recipientsOf } from '../../panel/choose.ts';
import { canonicalModel } from '../../panel/models.ts';
import { withCode } from '../session/code.ts';
import type { Session } from '../session/index.ts';
import { save, update } from '../session/save.ts';
import { askForReviews, type Sitting } from './ask.ts';
import { crossCheck } from './cross-check.ts';
import type { RoundRequest } from './index.ts';
import { type Assignment, assign, type Work, workOf } from './work.ts';
import type { Lend } from './workspace.ts';

export interface Plan {
  panel: Panel;
  work: Work;
  round: Round;
  assignments: Assignment[];
  providers: string[];
  warnings: string[];
}

/** Everything up to the first call. */
export async function planRound(session: Session, panel: Panel): Promise<Plan> {
  const { review, config, change } = session;
  const work = await workOf(session);
  const quorum = { lanes: panel.quorum, panelModels: panel.models };
  const round = nextRound(review, { later: work.later, panel: panel.lanes.map(({ id }) => id), quorum });
  const assignments = assign(session, work, panel, round, roundOnSnapshot(review)?.state === 'running');
  const messages = (await change.commits()).map(({ message }) => message);
  const warnings = authorWarnings(panel.selected, config.settings.author, messages);
  return { panel, work, round, assignments, warnings, providers: await recipientsOf(panel.selected, panel.lanes) };
}

function announce(
  { review }: Session,
  { panel, round, assignments, providers, warnings }: Plan,
  progress: Progress,
): void {
  const lanes = panel.selected.filter((lane) => assignments.some((each) => each.lane === lane));
  progress.emit({
    type: 'start',
    round: round.number,
    description: review.snapshot.description,
    providers,
    shards: assignments.at(-1)?.shard ?? 0,
    lanes: lanes.map(({ id, model }) => ({ id, model: canonicalModel(model) })),
  });
  for (const text of warnings) progress.emit({ type: 'note', text });
}

async function keepHouse({ target, review }: Session): Promise<void> {
  if (target.scope) await keepTrees(target.repository, review);
  if (target.repository) await tidy(target.repository, review.id);
}

/** The lanes read, other models check the lone findings, and what a quorum read is covered. */
async function sit(
  session: Session,
  plan: Plan,
  lend: Lend,
  request: RoundRequest,
  progress: Progress,
): Promise<Session> {
  const { masked, review, target } = session;
  announce(session, plan, progress);
  await lend(async (workspace) => {
    const sitting: Sitting = { ...plan, session, workspace, progress, timeoutSeconds: request.timeout };
    await Promise.all([askForReviews(sitting, plan.assignments), keepHouse(session)]);
    await crossCheck(sitting, (await update(session, (merged) => merged)).review);
  });
  const ended = await update(session, async (checked: CurrentReview) =>
    closeRound({ ...checked, findings: await withCode(checked.findings, masked, review.snapshot.tree) }, plan.work),
  );
  removeAnswers(target.shelf);
  return { ...ended, config: { ...ended.config, notes: [...ended.config.notes, ...plan.warnings] } };
}

/** Records that the round has begun, under the write lock, and gives back the long part, which runs without it. */
export async function beginRound(
  session: Session,
  lend: Lend,
  request: RoundRequest,
  progress: Progress,
): Promise<() => Promise<Session>> {
  const plan = await planRound(session, await choosePanel(session.config.settings, request.lanes));
  const begun = save(session, { ...session.review, round: plan.round });
  removeAnswers(session.target.shelf);
  return () => sit(begun, plan, lend, request, progress);
}
