import { readAnswer } from '../../answers/read.ts';
import { readLines } from '../../change/source.ts';
import { leftChange } from '../../core/carry.ts';
import { assignChecks, checkId, needsCrossCheck } from '../../core/cross-check.ts';
import { type Finding, shownVote, statusOf } from '../../core/finding.ts';
import { rankGroups } from '../../core/matching/index.ts';
import type { CurrentReview } from '../../core/review.ts';
import { answeredCalls } from '../../core/settle.ts';
import { shorten } from '../../core/text.ts';
import { canonicalModel, vendorOf } from '../../panel/models.ts';
import { checkPrompt } from '../../prompt/check.ts';
import { maskFiles } from '../../prompt/mask.ts';
import { claimText, findingLine } from '../../prompt/questions.ts';
import { ask, type Question, type Sitting, safeChecks } from './ask.ts';

const longestList = 6000;

/** Sends each lone P0-P2 to another model, in at most two calls. */
export async function crossCheck(sitting: Sitting, review: CurrentReview): Promise<void> {
  const { session, panel, work } = sitting;
  const { findings, snapshot, round } = review;
  const left = leftChange(snapshot);
  const lone = rankGroups(findings.filter((finding) => needsCrossCheck(finding) && !left(finding)));
  if (!round || lone.length === 0 || !session.config.settings.crossCheck) return;

  // One lane for each model that has just shown that it answers, its own lane for choice.
  const answered = panel.lanes.flatMap((lane) =>
    answeredCalls(round.calls).flatMap(({ id, model }) => {
      const own = model === canonicalModel(lane.model);
      return id === lane.id ? [{ lane, model, own, vendor: vendorOf(own ? lane : { model }) }] : [];
    }),
  );
  const checkers = answered
    .sort((a, b) => Number(b.own) - Number(a.own))
    .filter(({ model }, n) => answered.findIndex((other) => other.model === model) === n);
  const paths = new Set(lone.map((finding) => shownVote(finding).file));
  const files = await readLines(session.masked, snapshot.tree, paths);
  const diffs = await maskFiles(
    (await session.change.diff()).files.filter(({ path }) => paths.has(path)),
    session.masked,
  );
  const textOf = (finding: Finding): string =>
    claimText(
      finding,
      files,
      diffs.find(({ path }) => path === shownVote(finding).file),
    );

  const questions = [...assignChecks(lone, checkers, panel.models)].flatMap(([{ lane, model }, batch]): Question[] => {
    const done = new Set(
      answeredCalls(round.calls, 'check').flatMap((call) => (call.model === model ? call.parts : [])),
    );
    let room = panel.promptBytes - Buffer.byteLength(checkPrompt(work.brief, '', '')) - 3 * longestList;
    // What does not fit stays open.
    const claims = batch
      .filter((finding) => !done.has(checkId(finding)))
      .map((finding) => ({ finding, text: textOf(finding) }))
      .filter(({ text }) => {
        room -= Buffer.byteLength(text);
        return room >= 0;
      });
    if (claims.length === 0) return [];
    const asked = new Set(claims.map(({ finding }) => finding));
    const others = findings.filter((finding) => statusOf(finding) === 'open' && !finding.secret && !asked.has(finding));
    const prompt = checkPrompt(
      work.brief,
      claims.map(({ text }) => text).join(''),
      shorten(others.map(findingLine).join('\n'), longestList),
    );
    return [
      {
        lane,
        task: 'check',
        shard: 1,
        parts: [...asked].map(checkId),
        prompt: () => prompt,
        avoidModels: [...new Set([...asked].map((finding) => shownVote(finding).model))],
        read: async (text) => ({
          claims: [],
          checks: await safeChecks((await readAnswer(text, { strict: true })).checks),
        }),
      },
    ];
  });
  await ask(sitting, questions, { hasQuorum: () => true });
}
