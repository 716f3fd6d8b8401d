// The colours of the skins' stones.

export const WHITE = { body: "#fbf8f1", edge: "#6b6355", engraving: "#c9c0ad" };
export const BLACK = { body: "#1f2026", edge: "#08080a", engraving: "#5d616e" };
export const RED = { body: "#b32f28", edge: "#57130f", engraving: "#eb9a86" };
