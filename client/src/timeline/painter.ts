// Drawing on the canvas in the theme's colours, and remembering what can be clicked.
import type { Mark, Span } from '../../../server/src/lsp/protocol';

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

export class Painter {
  readonly targets: Target[] = [];
  readonly context: CanvasRenderingContext2D;
  private readonly style = getComputedStyle(document.body);
  private readonly colours = new Map<Colour, string>();

  constructor(
    canvas: HTMLCanvasElement,
    readonly width: number,
    readonly height: number,
  ) {
    canvas.style.height = `${height}px`;
    [canvas.width, canvas.height] = [width, height].map((size) => Math.round(size * devicePixelRatio));
    this.context = canvas.getContext('2d') as CanvasRenderingContext2D;
    this.context.scale(devicePixelRatio, devicePixelRatio);
    this.context.font = `11px ${this.style.fontFamily}`;
    this.context.textBaseline = 'middle';
  }

  fill({ x, y, width, height }: Box, colour: Colour, opacity = 1): void {
    this.use(colour, opacity).fillRect(x, y, width, height);
  }

  outline({ x, y, width, height }: Box, colour: Colour, lineWidth = 1): void {
    this.context.lineWidth = lineWidth;
    this.use(colour).strokeRect(x + 0.5, y + 0.5, width - 1, height - 1);
  }

  text(text: string, x: number, y: number, colour: Colour, align: CanvasTextAlign = 'left'): void {
    this.context.textAlign = align;
    this.use(colour).fillText(text, x, y);
  }

  widthOf(text: string): number {
    return this.context.measureText(text).width;
  }

  /** Cut with an ellipsis to fit. */
  fitted(text: string, width: number): string {
    let length = text.length;
    while (length > 1 && this.widthOf(text.slice(0, length)) > width) length = Math.floor(length * 0.93);
    return length < text.length ? `${text.slice(0, length - 1)}…` : text;
  }

  /** Failure is a shape as well as a colour. */
  cross(x: number, y: number): void {
    const path = new Path2D(`M${x - 4} ${y - 4}l8 8m0 -8l-8 8`);
    for (const [colour, lineWidth] of [
      ['background', 4.5],
      ['error', 2],
    ] as const) {
      this.context.lineWidth = lineWidth;
      this.use(colour).stroke(path);
    }
  }

  private use(colour: Colour, opacity = 1): CanvasRenderingContext2D {
    const value = this.colours.get(colour) ?? this.style.getPropertyValue(`--lens-${colour}`);
    this.colours.set(colour, value);
    return Object.assign(this.context, { fillStyle: value, strokeStyle: value, globalAlpha: opacity });
  }
}
