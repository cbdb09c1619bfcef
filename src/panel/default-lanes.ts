import type { Lane } from '../core/lane.ts';
import { type Access, modelsOf, targetOf } from './access.ts';

const panelSize = 6;

function lanesOf(access: Access): Lane[] {
  const reviewers = modelsOf(access, 'reviewer');
  return reviewers.flatMap((model) => {
    if (!model.laneId) return [];
    const fallback = reviewers.filter(({ name }) => name === model.fallback).map((next) => targetOf(access, next));
    return { id: model.laneId, ...targetOf(access, model), ...(fallback.length > 0 && { fallback }) };
  });
}

/** Each vendor's best model, then each vendor's next. A model repeats only when there is no other. */
export function defaultLanes(found: Access[]): Lane[] {
  const distinct = found
    .flatMap((access) => lanesOf(access).map((lane, rank) => ({ lane, rank })))
    .sort((a, b) => a.rank - b.rank)
    .map(({ lane }) => lane);
  if (distinct.length === 0) return [];
  return Array.from({ length: panelSize }, (_, seat) => {
    const lane = distinct[seat % distinct.length] as Lane;
    const run = Math.floor(seat / distinct.length) + 1;
    return run === 1 ? lane : { ...lane, id: `${lane.id}-${run}` };
  });
}
