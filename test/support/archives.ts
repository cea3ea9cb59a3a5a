// Archives for tests. Members are given by name, as text or bytes.
import { zipSync } from 'fflate';

export const zipOf = (members) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(members).map(([name, content]) => [name, Buffer.from(content)]))),
  );

/** A member that is `{ link }` is a symbolic link, and `{ sparse }` is the data of one that GNU tar found holes in. */
export function tarOf(members) {
  const blocks = Object.entries(members).flatMap(([name, content]) => {
    const body = Buffer.from(typeof content.link === 'string' ? '' : (content.sparse ?? content));
    const header = Buffer.alloc(512);
    header.write(name);
    header.write(body.length.toString(8).padStart(11, '0'), 124);
    header.write(`        ${typeof content.link === 'string' ? `2${content.link}` : content.sparse ? 'S' : '0'}`, 148);
    header.write('ustar\x0000', 257);
    header.write(
      `${header
        .reduce((sum, byte) => sum + byte)
        .toString(8)
        .padStart(6, '0')}\0`,
      148,
    );
    return [header, body, Buffer.alloc(-body.length & 511)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

/** One record each. Node 20 can write neither format. */
export const XZ_LOG = Buffer.from(
  '/Td6WFoAAATm1rRGAgAhARYAAAB0L+Wj4AAsACZdACSMAiMhlo1tPFdxsJ9duzrDjx4cbRv6s9YCsUpK+00WwV4PEeYAAAAAWVSQuZvEv/cAAUIt2cQWpx+2830BAAAAAARZWg==',
  'base64',
);
export const ZSTD_LOG = Buffer.from(
  'KLUv/QRYaQEASTAxMDIgMTA6MDA6MDAuMDAwMDAwICAgICAgIDEgeC5nbzoxXSBwYWNrZWQKC0mTtg==',
  'base64',
);

/** A stored a.log, and a b.log packed with bzip2. */
export const ZIP_WITH_BZIP2 = Buffer.from(
  'UEsDBBQAAAAAAAAAIQDcLfGRLQAAAC0AAAAFAAAAYS5sb2dJMDEwMiAxMDowMDowMC4wMDAwMDAgICAgICAgMSB4LmdvOjFdIHBhY2tlZApQSwMELgAAAAwAAAAhABzxvbJOAAAALAAAAAUAAABiLmxvZ0JaaDkxQVkmU1l5lvYiAAAP34AYEEABcBAAIAACAsCUQCAAIraTIyaDIU0yMTExFTwK7Q+KBQIPaoIPSmU8xL1T0x/F3JFOFCQeZb2IgFBLAQIUAxQAAAAAAAAAIQDcLfGRLQAAAC0AAAAFAAAAAAAAAAAAAACAAQAAAABhLmxvZ1BLAQIuAy4AAAAMAAAAIQAc8b2yTgAAACwAAAAFAAAAAAAAAAAAAACAAVAAAABiLmxvZ1BLBQYAAAAAAgACAGYAAADBAAAAAAA=',
  'base64',
);
