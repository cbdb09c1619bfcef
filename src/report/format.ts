import type { ChangedFile } from '../core/diff.ts';
import type { Report } from '../core/report.ts';

export interface RenderContext {
  width: number;
  color: boolean;
  /** The diff with its keys masked, for `html`. */
  files?: ChangedFile[];
  /** For `show`: each finding with every vote and opinion, and nothing about the round. */
  detailed?: boolean;
}

export type Renderer = (report: Report, context: RenderContext) => string;
