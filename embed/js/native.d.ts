// What bindings.cpp exports. Positions are text, and structured answers are JSON.

export interface NativeRules {
  facts(): string;
  view(position: string): string;
  paths(position: string): string;
  payoffs(position: string): string;
  play(position: string, move: string): string;
  puzzle(number: number): string;
}

export interface NativePlayed {
  state(): string;
  play(move: string): void;
  undo(): void;
  resign(): void;
  record(players: string): string;
  positions(): string;
  position(ply: number, line: string): string;
  outlook(ply: number, line: string, analysis: string, before: string): string;
  delete(): void;
}

export interface NativeSearch {
  start(position: string, level: number, nodes: number, milliseconds: number, seed: number): void;
  think(milliseconds: number): boolean;
  warning(): string;
  analysis(): string;
  delete(): void;
}

export interface Native {
  LEVELS: number;
  Rules: new (name: string, options: string) => NativeRules;
  Played: new (rules: NativeRules, saved: string) => NativePlayed;
  Search: new (rules: NativeRules, model: Uint8Array, megabytes: number) => NativeSearch;
}

export default function instantiate(): Promise<Native>;
