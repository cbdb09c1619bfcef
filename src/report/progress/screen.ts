import { createLogUpdate } from 'log-update';
import type { Row } from './board.ts';
import { frameOf } from './frame.ts';

export interface Screen {
  draw(rows: Row[]): void;
  clear(): void;
}

export function createScreen(stream: NodeJS.WriteStream): Screen {
  // The cursor is never hidden, so no way of ending, not even SIGKILL, leaves the terminal without one.
  const update = createLogUpdate(stream, { showCursor: true });
  let tick = 0;
  return {
    draw: (rows) => update(frameOf(rows, { columns: stream.columns, colour: stream.hasColors(), tick: tick++ })),
    clear: () => update.clear(),
  };
}
