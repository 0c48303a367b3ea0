// The values that Go puts before each plugin, and what OpenCode's published types lack.

/** From Launch, in run.go. */
declare const job: { agent: string; tools: string[]; shelf: string; hook: string; greeting: string };

/** From pluginFile, in kit.go. */
declare const kit: {
  program: string;
  hook: string;
  /** The tools whose calls go to the hook. */
  guarded: string[];
  /** The tools that run the project's commands. */
  asked: string[];
  server: string;
  timeout: number;
  runAgent: string;
};

/** An action, or an action for each pattern of a tool's argument. */
type Rule = string | Record<string, string>;

/** By a tool's name, or a pattern of names. */
type Rules = Record<string, Rule>;

/** OpenCode's merged config. The published type has rules for only a few tools. */
interface Settings {
  permission?: Rules;
  agent?: Record<string, { permission?: Rules }>;
  mcp?: Record<string, object>;
}
