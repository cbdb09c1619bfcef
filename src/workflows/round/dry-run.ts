import type { DryRun } from '../../core/dry-run.ts';
import { choosePanel } from '../../panel/choose.ts';
import { withScratch } from '../../system/scratch.ts';
import { openSession } from '../session/index.ts';
import { findTarget } from '../session/target.ts';
import { needsLanes, type RoundRequest, withRequest } from './index.ts';
import { planRound } from './sitting.ts';

// Code takes between three and four bytes a token on current models.
const bytesPerToken = 3.5;

/** What a round would send, without sending or storing anything. */
export function dryRun(request: RoundRequest): Promise<DryRun> {
  return withScratch(async (scratch) => {
    const session = withRequest(await openSession(await findTarget(request, false, scratch), request), request);
    const { snapshot } = session.review;
    const panel = await choosePanel(session.config.settings, request.lanes);
    const plan = needsLanes(session.review) ? await planRound(session, panel) : undefined;
    const assignments = plan?.assignments ?? [];
    let promptBytes = 0;
    for (const { lane, prompt } of assignments)
      promptBytes += Buffer.byteLength(await prompt({ readsFiles: lane.backend !== 'api' }));
    return {
      description: snapshot.description,
      lanes: panel.selected.map(({ id, backend, model, fallback = [] }) => ({
        id,
        backend,
        model,
        fallback: fallback.map((each) => each.model),
      })),
      quorum: panel.quorum,
      providers: plan?.providers ?? [],
      files: [
        ...new Set(assignments.flatMap(({ parts }) => parts.flatMap(({ path, heading }) => (heading ? [path] : [])))),
      ],
      skipped: snapshot.skipped,
      rechecks: plan?.work.questions.length ?? 0,
      shards: new Set(assignments.map(({ shard }) => shard)).size,
      calls: assignments.length,
      promptBytes,
      estimatedTokens: Math.round(promptBytes / bytesPerToken),
      notes: [...session.config.notes, ...(plan?.warnings ?? [])],
    };
  });
}
