import { clip } from './words';

/** Input that cannot be read. Its message is one line that names the cause. */
export class UnreadableInputError extends Error {
  constructor(
    readonly input: string,
    readonly problem: string,
  ) {
    super(`${clip(input, 300)}: ${problem}`);
  }
}

/** Input that is past a limit. One such file refuses its whole incident, where an unreadable one is only skipped. */
export class TooLargeError extends UnreadableInputError {}
