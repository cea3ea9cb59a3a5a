import { expect, test } from 'vitest';
import { FileSource } from '../../server/src/disk/sources';

test('a short file is read once, and still shows what it gains', () => {
  const content = Buffer.from('one two three');
  let reads = 0;
  const file = { read: (buffer, position) => (reads++, content.copy(buffer, 0, position)), close: () => undefined };
  const source = new FileSource(file, 7);
  expect([source.read(4, 7), source.read(0, 3), reads]).toEqual(['two', 'one', 1]);
  source.size = content.length;
  expect(source.read(8, 13)).toBe('three');
  source.close();
});
