// The parts of OpenCode 2's plugin API that are used. This file holds only
// types, and is not installed.

/**
 * @typedef {(name: string, handler: (event: any) => unknown) => Promise<unknown>} Hook
 * @typedef {{sessionID: string}} InSession
 * @typedef {{type: string, text?: string}} Content
 * @typedef {{type: string, content?: Content[], reason?: string, status?: string}} StoredMessage
 *
 * @typedef {InSession & {tool: string, agent?: string, messageID: string, id: string, input: any}} ToolCall
 * @typedef {ToolCall & {result?: {content?: string | Content[]}, error?: {message: string}}} ToolOutcome
 * @typedef {InSession & {prompt: {text: string}}} Prompt
 * @typedef {InSession & {messages: {role: string, content: string | Content[]}[]}} ModelRequest
 * @typedef {ModelRequest & {system: Content[]}} SummaryRequest
 * @typedef {InSession & {action: string, source?: {messageID: string, id: string}, metadata?: any}} Permission
 * @typedef {{name: string, description: string, execute(input: Prompt): Promise<void>}} Command
 */

/**
 * @typedef {object} Sessions
 * @property {Hook} hook
 * @property {(input: InSession) => Promise<{parentID?: string, agent?: string}>} get
 * @property {(input: InSession) => Promise<void>} wait Resolves once the session is idle.
 * @property {(input: InSession) => Promise<StoredMessage[]>} context
 * @property {(input: InSession & {text: string, description?: string, resume?: boolean}) => Promise<unknown>} synthetic
 */

/**
 * @typedef {object} Host
 * @property {{version: string}} app
 * @property {{directory: string}} location
 * @property {Sessions} session
 * @property {{hook: Hook}} tool
 * @property {{hook: Hook}} shell
 * @property {{hook: Hook, assert(request: object): Promise<void>}} permission
 * @property {{list(): Promise<{data: {name: string}[]}>}} mcp
 * @property {{transform(edit: (commands: {add(command: Command): void}) => void): Promise<unknown>}} command
 * @property {{subscribe(options: {signal: AbortSignal}): AsyncIterable<{type: string, data: Permission}>}} event
 */

export {};
