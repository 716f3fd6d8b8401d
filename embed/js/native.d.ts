// What bindings.cpp exports. Positions are text, and structured answers are JSON.

export interface NativeRules {
  facts(): string;
  view(position: string): string;
  paths(position: string): string;
  play(position: string, move: string): string;
  record(game: string): string;
  puzzle(number: number): string;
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
  Search: new (rules: NativeRules, model: Uint8Array, megabytes: number) => NativeSearch;
}

export default function instantiate(): Promise<Native>;
