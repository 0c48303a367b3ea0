// The plugin of one agent of `dotclaude run`. A line that defines `job` is put before it.
import { spawnSync } from "node:child_process";

/** @type {(script: string, input?: string) => import("node:child_process").SpawnSyncReturns<string>} */
const sh = (script, input) => spawnSync("/bin/sh", ["-c", script], { input, encoding: "utf8" });

/**
 * Adds an event to the stream.
 * @param {string} type
 * @param {object} fields
 */
const tell = (type, fields) => console.log(JSON.stringify({ type: `dotclaude.${type}`, ...fields }));

/**
 * Returns the user's [pattern, action] pairs for a tool: those for all tools, then its own.
 * @param {Rules | string} permission
 * @param {string} tool
 */
function usersRules(permission, tool) {
  const byTool = typeof permission === "string" ? { "*": permission } : permission;
  const key = tool === "write" || tool === "apply_patch" ? "edit" : tool;
  return ["*", key].flatMap((name) => {
    const rule = byTool[name] ?? {};
    return Object.entries(typeof rule === "string" ? { "*": rule } : rule);
  });
}

/**
 * Allows a tool, except where the user denies it. The last rule that matches wins.
 * Nobody can be asked, so the hook decides in their place; but it does not decide reads.
 * @param {string} tool
 * @param {Rules | string} permission
 */
function narrowed(tool, permission = {}) {
  /** @type {Record<string, string>} */
  const rules = tool === "read" ? { "*": "allow", "*.env": "deny", "*.env.*": "deny", "*.env.example": "allow" }
    : { "*": "allow" };
  for (const [pattern, action] of usersRules(permission, tool)) {
    if (pattern !== "*") delete rules[pattern];
    rules[pattern] = action === "deny" || (action === "ask" && tool === "read" && pattern !== "*") ? "deny" : "allow";
  }
  return rules;
}

/** @type {import("@opencode-ai/plugin").Plugin} */
export const DotclaudeRun = async () => ({
  async config(loaded) {
    const config = /** @type {Required<Settings>} */ (loaded);
    config.mcp = {};
    /** @type {Rules} */
    const permission = { "*": "deny", external_directory: { "*": "deny", [`${job.shelf}/*`]: "allow" } };
    for (const tool of job.tools) permission[tool] = narrowed(tool, config.permission);
    config.agent[job.agent].permission = permission;
    sh(job.greeting);
  },

  async "tool.execute.before"({ tool }, { args }) {
    const ran = sh(job.hook, JSON.stringify({ tool, args }));
    const answer = ran.status === 0 ? JSON.parse(ran.stdout) : { decision: "deny", reason: ran.stderr };
    if (answer.decision === "deny") throw new Error(`Refused: ${answer.reason}`);
  },

  // The stream names no model, and is silent during a wait for the next try.
  async "chat.params"({ agent, model }) {
    if (agent === job.agent) tell("request", { model: model.id });
  },

  async event({ event }) {
    const status = event.type === "session.status" ? event.properties.status : undefined;
    if (status?.type === "retry") tell("retry", { message: status.message, next: status.next });
  },
});
