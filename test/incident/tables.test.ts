import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assemble } from '../../server/src/incident/assemble';
import { RecordRows } from '../../server/src/incident/classify/columns';
import { excerptOf } from '../../server/src/incident/excerpt';
import { log, trace } from '../support/logs';
import { drain, partOf } from '../support/read';

test('a record finds its row in whatever order records are asked for', () => {
  const records = fc.uniqueArray(fc.nat(150), { maxLength: 80, size: 'max' });
  fc.assert(
    fc.property(records, records, (withRows, asked) => {
      const table = new RecordRows();
      for (const record of withRows.sort((a, b) => a - b)) table.addFor(record);
      for (const order of [asked, asked.toSorted((a, b) => a - b)])
        expect(order.map((record) => table.rowOf(record))).toEqual(order.map((record) => withRows.indexOf(record)));
    }),
  );
});

test('a merge and its excerpt keep each row and name with its record, past 16 bits of names', () => {
  const parts = [0, 1, 2].map((part) => {
    const numbers = Array.from({ length: 23_000 }, (_, i) => 3 * i + part);
    return partOf(log(...numbers.map((n) => trace(10 + n / 50, 600 + (n % 97), { agent: `c${n}` }))), `${part}.log`);
  });
  const whole = drain(assemble(parts, [], undefined));
  const cellsOf = ({ records, clients, evidence }, record) => [
    clients.textOf(records.client[record]).split('\t')[0],
    evidence.ms[evidence.rowOf(record)],
  ];
  const picked = [0, 1, 32_768, 65_537, 68_999];
  const expected = picked.map((n) => [`c${n}`, 600 + (n % 97)]);
  expect(picked.map((record) => cellsOf(whole, record))).toEqual(expected);
  const excerpt = excerptOf(whole, Uint32Array.from(picked));
  expect(picked.map((_, record) => cellsOf(excerpt, record))).toEqual(expected);
});
