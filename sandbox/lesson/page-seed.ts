/** The page checks with this seed, so `warren grade --seed 1` gives the same verdict. */
export const PAGE_SEED = 1;
