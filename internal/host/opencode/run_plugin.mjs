// The plugin of one agent of `dotclaude run`. A line that defines `job` is put before it.
import { spawnSync } from "node:child_process";

const sh = (script, input) => spawnSync("/bin/sh", ["-c", script], { input, encoding: "utf8" });

// tell adds an event to the stream.
const tell = (type, fields) => console.log(JSON.stringify({ type: `dotclaude.${type}`, ...fields }));

// usersRules returns the user's [pattern, action] pairs for a tool: those for all tools, then its own.
function usersRules(permission, tool) {
  const byName = (rules = {}) => (typeof rules === "string" ? { "*": rules } : rules);
  const key = tool === "write" || tool === "apply_patch" ? "edit" : tool;
  return ["*", key].flatMap((name) => Object.entries(byName(byName(permission)[name])));
}

// narrowed allows a tool, except where the user denies it. The last rule that matches wins.
// Nobody can be asked, so the hook decides in their place; but it does not decide reads.
function narrowed(tool, permission) {
  const rules = tool === "read" ? { "*": "allow", "*.env": "deny", "*.env.*": "deny", "*.env.example": "allow" }
    : { "*": "allow" };
  for (const [pattern, action] of usersRules(permission, tool)) {
    if (pattern !== "*") delete rules[pattern];
    rules[pattern] = action === "deny" || (action === "ask" && tool === "read" && pattern !== "*") ? "deny" : "allow";
  }
  return rules;
}

export const DotclaudeRun = async () => ({
  async config(config) {
    config.mcp = {};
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
    const status = event.type === "session.status" && event.properties.status;
    if (status?.type === "retry") tell("retry", { message: status.message, next: status.next });
  },
});
