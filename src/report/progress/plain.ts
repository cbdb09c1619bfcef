import type { LaneEvent, ProgressEvent } from '../../core/events.ts';
import { inertLine } from '../inert.ts';
import { formatCost, formatSeconds, formatTokens } from '../units.ts';
import { sentencesOf, troubleOf } from './sentences.ts';

function laneLines(event: LaneEvent, shards: number): string[] {
  const { lane, model, task, shard, state, seconds, tokens = null, costUsd = null } = event;
  if (state === 'queued' || state === 'running') return [];
  const part = task === 'review' ? shards > 1 && `shard ${shard}/${shards}` : task;
  const who = `${lane} (${[model, part].filter(Boolean).join(', ')})`;
  const spent = [formatSeconds(seconds)];
  if (tokens !== null) spent.push(`${formatTokens(tokens)} tokens`);
  if (costUsd !== null) spent.push(formatCost(costUsd));
  const news = {
    ok: `answered in ${spent.join(', ')}`,
    retrying: `${troubleOf(event)}; still trying`,
    failed: `${troubleOf(event)}; gave up after ${spent.join(', ')}`,
  };
  return [inertLine(`${who}: ${news[state]}`)];
}

/** Turns each event into the lines that a log should keep, which may be none. */
export function plainLines(): (event: ProgressEvent) => string {
  let shards = 1;
  const told = new Set<string>();
  return (event) => {
    if (event.type === 'lane' && (event.state === 'retrying' || (event.state === 'failed' && event.seconds === 0))) {
      // The same trouble on every retry, or on every shard that it kept from being sent, is news once.
      const trouble = [event.lane, event.model, event.failure, event.state].join('\n');
      if (told.has(trouble)) return '';
      told.add(trouble);
    }
    if (event.type === 'start') shards = event.shards;
    const lines = event.type === 'lane' ? laneLines(event, shards) : sentencesOf(event);
    return lines.map((line) => `${line}\n`).join('');
  };
}
