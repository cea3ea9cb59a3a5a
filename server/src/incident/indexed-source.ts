import type { Source } from '../input/source';
import { BUILT_IN } from '../knowledge/knowledge';
import { RecordIndex } from '../records/record-index';
import { Scanner } from '../records/scanner';
import type { ClassifiedRecords } from './classify/columns';
import { RecordClassifier } from './classify/record-classifier';
import { ROW_TABLES, Tables } from './classify/tables';
import { Signs } from './signs';

/** Room for all records is reserved once this much, or this share, has shown how dense the source is. */
const SAMPLE_BYTES = 2 ** 20;
const SAMPLE_SHARE = 0.1;

/** One source of an incident, with all that the scanner has noted about it. */
export class IndexedSource extends Tables {
  readonly index: RecordIndex<ClassifiedRecords>;
  readonly signs: Signs;
  /** Undefined once it cannot go on. Its caches are larger than a short log's whole index. */
  scanner: Scanner | undefined;
  isNewestFirst = false;
  /** How many records no append can change any more. */
  settledRecords = 0;
  private isReserved = false;

  /** `name` is what the user calls the source: a path, or a path into an archive. */
  constructor(
    readonly name: string,
    readonly bytes: Source,
    chunkBytes?: number,
    readonly knowledge = BUILT_IN,
  ) {
    super();
    this.index = new RecordIndex(bytes, this.records, this.sites);
    this.signs = new Signs(this, knowledge.messages);
    this.scanner = new Scanner(this.index, new RecordClassifier(this, knowledge), chunkBytes);
  }

  /** Whether it can take in what is added to its bytes. If not, they have to be read anew. */
  get canResume(): boolean {
    return this.scanner !== undefined;
  }

  /** Reads one chunk. False when all of the source has been read. */
  step(): boolean {
    const { index, scanner, bytes } = this;
    if (!scanner) return false;
    const { bytesRead } = scanner;
    if (!this.isReserved && bytesRead > Math.min(SAMPLE_BYTES, SAMPLE_SHARE * bytes.size) && bytesRead < bytes.size) {
      this.isReserved = true;
      for (const table of [index.records, index.pieces, ...ROW_TABLES.map((name) => this[name])])
        table.reserve(Math.ceil((1.5 * table.length * bytes.size) / bytesRead));
    }
    this.widen();
    const goesOn = scanner.step();
    this.isNewestFirst = scanner.isNewestFirst;
    if (goesOn) return true;
    this.signs.update((this.settledRecords = scanner.settledRecords));
    if (!scanner.canResume) this.seal();
    return false;
  }

  /** It will not grow. */
  seal(): void {
    this.scanner = undefined;
    for (const name of ROW_TABLES) this[name].shrink();
  }
}
