// Field positions in CPython's thread state and its frames, in words unless they say otherwise.

export const THREAD_FRAME_WORD = 13;

export const FRAME = {
  executable: 0,
  previous: 1,
  instruction: 7,
  stackTop: 8,
  /** The low half of its word. */
  returnOffset: 9,
  ownerByte: 38,
  /** From this value of the owner up, a frame only marks where C has called Python. */
  firstOwnerInC: 3,
} as const;
