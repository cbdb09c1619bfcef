import type { Lane } from '../core/lane.ts';
import { canonicalModel, findModel, models, spelling, tiers } from './models.ts';

const trailer = /^(?:co-authored|co-developed|assisted|generated|written)-(?:by|with):([^<\n]*)/gim;

/** Only full names count: a person may well be called Sol or Fable. */
function modelNamedIn(text: string): string[] {
  const words = `-${spelling(text)}-`;
  const named = models
    .flatMap(({ name, otherNames = [] }) => [name, ...otherNames])

    // Claude Opus 5 is not named in "Claude Opus 5.6".
    .filter((name) => new RegExp(`-${spelling(name)}-(?!\\d\\d?-)`).test(words));
  return named.map(canonicalModel);
}

function isBelow(model: string, author: string): boolean {
  const [own, theirs] = [findModel(model), findModel(author)];
  return own !== undefined && theirs !== undefined && tiers.indexOf(own.tier) < tiers.indexOf(theirs.tier);
}

function lanesAre(lanes: Lane[], what: string): string[] {
  if (lanes.length === 0) return [];
  const ids = lanes.map((lane) => lane.id).join(', ');
  return [lanes.length === 1 ? `lane ${ids} is ${what}` : `lanes ${ids} are ${what}`];
}

/** At most one sentence, on the lanes that are the model that wrote the change, or below it. */
export function authorWarnings(lanes: Lane[], author: string | undefined, commitMessages: string[]): string[] {
  const credited = commitMessages.flatMap((message) =>
    [...message.matchAll(trailer)].flatMap(([, name]) => modelNamedIn(name as string)),
  );
  const authors = [...new Set([...(author ? [canonicalModel(author)] : []), ...credited])];
  const same = lanes.filter((lane) => authors.includes(canonicalModel(lane.model)));
  const below = lanes.filter((lane) => !same.includes(lane) && authors.some((name) => isBelow(lane.model, name)));
  const clauses = [...lanesAre(same, 'the same model'), ...lanesAre(below, 'a lower tier')];
  if (clauses.length === 0) return [];
  return [`${authors.join(' and ')} wrote this change, and ${clauses.join(' and ')}: expect the same blind spots.`];
}
