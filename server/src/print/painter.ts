// What the timeline is drawn with: a canvas in the editor, and SVG in a report.
import type { Mark, Span } from '../analysis/timeline-types';

/** The `--lens-*` variables of the style sheet. */
export type Colour = 'text' | 'faint' | 'grid' | 'background' | 'focus' | 'info' | 'phase' | Mark['kind'];

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Target extends Box {
  span: Span;
  /** The lane of a call's bar. */
  lane?: number;
}

export abstract class Painter {
  /** What can be clicked. */
  readonly targets: Target[] = [];

  constructor(
    readonly width: number,
    readonly height: number,
  ) {}

  abstract fill(box: Box, colour: Colour, opacity?: number): void;
  abstract outline(box: Box, colour: Colour, lineWidth?: number): void;
  abstract text(text: string, x: number, y: number, colour: Colour, align?: 'left' | 'center' | 'right'): void;
  abstract widthOf(text: string): number;
  protected abstract stroke(path: string, colour: Colour, lineWidth: number): void;

  /** Cut with an ellipsis to fit. */
  fitted(text: string, width: number): string {
    if (this.widthOf(text) <= width) return text;
    let length = text.length;
    while (length > 1 && this.widthOf(`${text.slice(0, length)}…`) > width) length = Math.floor(length * 0.93);
    return `${text.slice(0, length)}…`;
  }

  /** Failure is a shape as well as a colour. */
  cross(x: number, y: number): void {
    const path = `M${(x - 4).toFixed(1)} ${y - 4}l8 8m0 -8l-8 8`;
    this.stroke(path, 'background', 4.5);
    this.stroke(path, 'error', 2);
  }
}
