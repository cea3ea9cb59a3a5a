type Column = Float64Array | Float32Array | Uint32Array | Int32Array | Uint16Array | Uint8Array;

type ColumnType = new (buffer: ArrayBuffer, offset: number, length: number) => Column;

/** Adds rows from other tables: for each `i`, row `rows[i]` of table `owners[i]`. */
export type Gatherer = (owners: Uint16Array, rows: Uint32Array) => void;

/** For a column whose values change as they are gathered: by table, the new value of each old one. */
export type Renumbering = (column: string) => readonly (readonly number[])[] | undefined;

/** Small, since a bundle has thousands of tables. */
export const FIRST_CAPACITY = 8;

const EMPTY_COLUMNS = [Float64Array, Float32Array, Uint32Array, Int32Array, Uint16Array, Uint8Array].map(
  (Type) => new Type(0),
);

/** The engine keeps a loop quick for up to four kinds of array, so columns of one width are copied as one kind. */
function byWidth(column: Column): Column {
  return column.BYTES_PER_ELEMENT === 4 ? new Uint32Array(column.buffer, column.byteOffset, column.length) : column;
}

function bytesPerRowOf(columns: readonly [string, Column][]): number {
  return columns.reduce((sum, [, column]) => sum + column.BYTES_PER_ELEMENT, 0);
}

function gather(into: Column, first: number, columns: readonly Column[], owners: Uint16Array, rows: Uint32Array): void {
  for (let i = 0; i < owners.length; i++) into[first + i] = columns[owners[i]][rows[i]];
}

function renumber(column: Column, first: number, ids: readonly (readonly number[])[], owners: Uint16Array): void {
  for (let i = 0; i < owners.length; i++) column[first + i] = ids[owners[i]][column[first + i]];
}

/** Rows kept as typed arrays. A subclass declares one array of `FIRST_CAPACITY` per column. */
export class Table {
  length = 0;
  private capacity = FIRST_CAPACITY;

  /** Adds a row of zeros. */
  add(): number {
    if (this.length === this.capacity) this.reserve(this.length + 1);
    return this.length++;
  }

  grow(rows: number): void {
    this.reserve(this.length + rows);
    this.length += rows;
  }

  /** Untouched memory costs nothing, so a generous reserve is cheaper than copying again. */
  reserve(rows: number): void {
    if (rows <= this.capacity) return;
    // A multiple of 8 keeps each column aligned in the one buffer that they share.
    const capacity = (this.capacity = 8 * Math.ceil(Math.max(rows < 4096 ? rows : 1.25 * rows, 2 * this.capacity) / 8));
    const columns = this.columns();
    const buffer = new ArrayBuffer(capacity * bytesPerRowOf(columns));
    let offset = 0;
    for (const [name, column] of columns) {
      const grown = new (column.constructor as ColumnType)(buffer, offset, capacity);
      grown.set(column.subarray(0, this.length));
      offset += grown.byteLength;
      (this as Record<string, unknown>)[name] = grown;
    }
  }

  /** An empty table gives up its columns until it has a row. Each costs more than a short log's records do. */
  shrink(): void {
    if (this.length > 0) return;
    this.capacity = 0;
    for (const [name, { constructor }] of this.columns())
      (this as Record<string, unknown>)[name] = EMPTY_COLUMNS.find((empty) => empty.constructor === constructor);
  }

  /** Gives columns of 16 bits 32. */
  widen(...names: (keyof this)[]): void {
    for (const name of names)
      if (this[name] instanceof Uint16Array) Object.assign(this, { [name]: Uint32Array.from(this[name]) });
  }

  truncate(length: number): void {
    for (const [, column] of this.columns()) column.fill(0, length, this.length);
    this.length = length;
  }

  where(isWanted: (row: number) => boolean): number[] {
    const found: number[] = [];
    for (let row = 0; row < this.length; row++) if (isWanted(row)) found.push(row);
    return found;
  }

  gatherer(tables: readonly Table[], renumbering?: Renumbering): Gatherer {
    const sources = this.columns().map(([name]) => tables.map((table) => byWidth(Reflect.get(table, name) as Column)));
    const ids = this.columns().map(([name]) => renumbering?.(name));
    return (owners, rows) => {
      const first = this.length;
      this.grow(owners.length);
      this.columns().forEach(([, column], i) => {
        gather(byWidth(column), first, sources[i], owners, rows);
        if (ids[i]) renumber(column, first, ids[i], owners);
      });
    };
  }

  get bytesPerRow(): number {
    return bytesPerRowOf(this.columns());
  }

  private columns(): [string, Column][] {
    return Object.entries(this).filter((entry): entry is [string, Column] => ArrayBuffer.isView(entry[1]));
  }
}
