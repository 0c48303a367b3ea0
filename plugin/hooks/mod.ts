// What command hooks cannot see or do. The mod decides nothing: it passes events to `dotclaude hook`.
import type { EngineInterface, Register } from 'claude-code'

// The workflow has no use for these two, and each request would list them.
const HIDDEN_AGENTS: readonly string[] = ['claude-code-guide', 'statusline-setup']

// A prompt that waited behind the handoff's turn starts within this time. A clear queued behind it would wipe it.
const SETTLE_MS = 1000

// Sends one event, and returns the `mod` part of the answer, if there is one.
async function send($: EngineInterface, event: string, fields: object): Promise<unknown> {
  const payload = { hook_event_name: event, session_id: await $.session.id(), cwd: await $.session.cwd(), ...fields }
  const { stdout } = await $.process.run([`${$.plugin.root}/bin/dotclaude`, 'hook'], { stdin: JSON.stringify(payload) })
  return stdout ? (JSON.parse(stdout) as { mod?: unknown }).mod : undefined
}

// Clears the context and goes on from a handoff. Under plain `-p` the session is over by now, and the next one is pointed to the file.
async function restart($: EngineInterface, prompt: string): Promise<void> {
  try {
    await $.command.run({ command: 'clear' })
    await $.prompt.submit({ text: prompt })
  } catch (error) {
    $.ui.log(`dotclaude could not clear and resume: ${String(error)}`, { to: 'debug' })
  }
}

// Command hooks are told only the model's window, and the host may compact long before that is full.
async function shareContext($: EngineInterface): Promise<void> {
  const { context } = await $.session.usage({ breakdown: 'summary' })
  await $.env.set('DOTCLAUDE_CONTEXT', `${context.tokens ?? 0}/${context.breakdown?.rawMaxTokens ?? context.window}`)
}

export const register: Register = on => {
  let prompts = 0
  on('prompt.submit', (_$, e, next) => {
    prompts++
    return next(e)
  })

  on('classic.Stop', async ($, e, next) => {
    await shareContext($)
    return next(e)
  })

  on('classic.PostToolBatch', async ($, e, next) => {
    if (!e.agent_id) await shareContext($)
    return next(e)
  })

  on('agent.offer', ($, e, next) => (HIDDEN_AGENTS.includes(e.agent) ? { isOffered: false } : next(e)))

  on('session.measure', async ($, e, next) => {
    await send($, 'ModMeasure', { usage: e })
    return next(e)
  })

  // Unlike SubagentStop, this also fires at the turn limit, on an API error and on a kill.
  on('turn.complete', async ($, e, next) => {
    const result = await next(e)
    const answer = await send($, 'ModTurnComplete', { agent_id: e.agentId, reason: e.reason, usage: await $.session.usage() })
    const { resume } = (answer ?? {}) as { resume?: string }
    const seen = prompts
    if (resume) $.clock.after(SETTLE_MS, () => (prompts === seen ? restart($, resume) : undefined))
    return result
  })
}
