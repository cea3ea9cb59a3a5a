import type { Source } from '../input/source';
import { Names } from '../records/names';
import { RecordIndex } from '../records/record-index';
import { Scanner } from '../records/scanner';
import { ClassifiedRecords, Evidence } from './classify/columns';
import { RecordClassifier } from './classify/record-classifier';
import type { NameTables } from './classify/request-key';

/** Records and evidence are reserved for once this much has shown how dense the source is. */
const SAMPLE_BYTES = 2 ** 20;

/** One source of a log, with all that the scanner has noted about it. */
export class IndexedSource implements NameTables {
  readonly index: RecordIndex<ClassifiedRecords>;
  readonly evidence = new Evidence();
  readonly subjects = new Names();
  readonly clients = new Names();
  readonly classifier: RecordClassifier;
  readonly scanner: Scanner;
  private isReserved = false;

  /** `name` is what the user calls the source: a path, or an editor's URI. */
  constructor(
    readonly name: string,
    readonly bytes: Source,
    chunkBytes?: number,
  ) {
    this.index = new RecordIndex(bytes, new ClassifiedRecords());
    this.classifier = new RecordClassifier(this.index, this.evidence, this);
    this.scanner = new Scanner(this.index, this.classifier, chunkBytes);
  }

  get label(): string {
    return this.name.slice(this.name.search(/[^\\/]*$/));
  }

  /** Reads one chunk. False when all of the source has been read. */
  step(): boolean {
    const { index, scanner } = this;
    if (!this.isReserved && scanner.bytesRead >= SAMPLE_BYTES) {
      this.isReserved = true;
      const growth = (1.5 * this.bytes.size) / scanner.bytesRead;
      for (const table of [index.records, index.pieces, this.evidence]) table.reserve(Math.ceil(table.length * growth));
    }
    return scanner.step();
  }
}

/** As much of the end of its path as tells a part from the others. */
export function labelOf(source: IndexedSource, sources: readonly IndexedSource[]): string {
  const tail = ({ name }: IndexedSource, length: number): string => name.split(/[\\/]/).slice(-length).join('/');
  const length = [1, 2, 3].find((candidate) =>
    sources.every((other) => other === source || tail(other, candidate) !== tail(source, candidate)),
  );
  return length ? tail(source, length) : source.name;
}
