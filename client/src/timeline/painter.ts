// Drawing on the canvas in the theme's colours.
import { type Box, type Colour, Painter } from '../../../server/src/print/painter';

export class CanvasPainter extends Painter {
  private readonly context: CanvasRenderingContext2D;
  private readonly style = getComputedStyle(document.body);
  private readonly colours = new Map<Colour, string>();

  constructor(canvas: HTMLCanvasElement, width: number, height: number) {
    super(width, height);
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

  protected stroke(path: string, colour: Colour, lineWidth: number): void {
    this.context.lineWidth = lineWidth;
    this.use(colour).stroke(new Path2D(path));
  }

  private use(colour: Colour, opacity = 1): CanvasRenderingContext2D {
    const value = this.colours.get(colour) ?? this.style.getPropertyValue(`--lens-${colour}`);
    this.colours.set(colour, value);
    return Object.assign(this.context, { fillStyle: value, strokeStyle: value, globalAlpha: opacity });
  }
}
