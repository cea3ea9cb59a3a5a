import type { Source } from '../../input/source';
import { Names } from '../../klog/names';
import { RecordIndex } from '../../klog/record-index';
import { Scanner } from '../../klog/scanner';
import { Evidence, MarkedRecords } from './columns';
import { Marker } from './marker';
import type { Vocabulary } from './target';

/** Records and evidence are reserved for once this much has shown how dense the source is. */
const SAMPLE_BYTES = 2 ** 20;

/** One source of a log, with all that the scanner has noted about it. */
export class Part implements Vocabulary {
  readonly index: RecordIndex<MarkedRecords>;
  readonly evidence = new Evidence();
  readonly subjects = new Names();
  readonly clients = new Names();
  readonly marker: Marker;
  readonly scanner: Scanner;
  private isReserved = false;

  /** `name` is what the user calls the source: a path, or an editor's URI. */
  constructor(
    readonly name: string,
    readonly source: Source,
    chunkBytes?: number,
  ) {
    this.index = new RecordIndex(source, new MarkedRecords());
    this.marker = new Marker(this.index, this.evidence, this);
    this.scanner = new Scanner(this.index, this.marker, chunkBytes);
  }

  get label(): string {
    return this.name.slice(this.name.search(/[^\\/]*$/));
  }

  /** Reads one chunk. False when all of the source has been read. */
  step(): boolean {
    const { index, scanner } = this;
    if (!this.isReserved && scanner.bytesRead >= SAMPLE_BYTES) {
      this.isReserved = true;
      const growth = (1.5 * this.source.size) / scanner.bytesRead;
      for (const table of [index.records, index.pieces, this.evidence]) table.reserve(Math.ceil(table.length * growth));
    }
    return scanner.step();
  }
}

/** As much of the end of its path as tells a part from the others. */
export function labelOf(part: Part, parts: readonly Part[]): string {
  const tail = ({ name }: Part, length: number): string => name.split(/[\\/]/).slice(-length).join('/');
  const length = [1, 2, 3].find((candidate) =>
    parts.every((other) => other === part || tail(other, candidate) !== tail(part, candidate)),
  );
  return length ? tail(part, length) : part.name;
}
