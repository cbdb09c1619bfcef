import type { LaneEvent, ProgressEvent } from '../../core/events.ts';
import { count, oneLine, shorten } from '../../core/text.ts';
import { describeFailure } from '../../panel/failures.ts';
import { inertLine } from '../inert.ts';

export function troubleOf({ failure, reason = '' }: LaneEvent): string {
  return failure ? describeFailure({ kind: failure, detail: shorten(oneLine(reason), 200) }) : '';
}

/** What every display says of the events that are not about one lane. Safe to print. */
export function sentencesOf(event: Exclude<ProgressEvent, LaneEvent>): string[] {
  if (event.type === 'note') return [inertLine(event.text)];
  if (event.type === 'consensus') {
    const { severity, file, line, title, lanes } = event;
    const place = [file, line].filter(Boolean).join(':');
    return [inertLine(oneLine(`${severity} ${place} ${shorten(title, 200)} (${lanes.join(', ')} agree)`))];
  }
  const { round, description, lanes, shards, providers } = event;
  const work = count(lanes.length, 'lane') + (shards > 1 ? `, ${shards} shards each` : '');
  const sending = providers.length > 0 ? [`Sending the code to ${providers.join(', ')} (${work}).`] : [];
  return [round > 0 ? `Round ${round}: ${description}` : description, ...sending].map(inertLine);
}
