---@meta
-- For editors only, and never loaded: what `require("tickwood")` returns.

---@alias tickwood.Status "waiting"|"running"|"success"|"failure"|"error"
---@alias tickwood.Outcome "success"|"failure"|"halted"|"error"
---@alias tickwood.Answer boolean|tickwood.Status
---@alias tickwood.LeafFn fun(actor: any, bb: tickwood.Blackboard, dt: number): any
---A function, or a leaf written in C.
---@alias tickwood.Callback userdata|tickwood.LeafFn
---@alias tickwood.ActionFn userdata|fun(actor: any, bb: tickwood.Blackboard, dt: number): tickwood.Answer
---A function, an expression, or a Condition, Check or Received node.
---@alias tickwood.Test tickwood.Callback|string|tickwood.Node
---A number, an expression or a function.
---@alias tickwood.Number number|string|tickwood.LeafFn
---`{min, max}` draws a value for each run.
---@alias tickwood.Seconds tickwood.Number|number[]
---@alias tickwood.Child tickwood.Node|tickwood.Callback

---A file's leaf gets its arguments or ports after `dt`, and then behavior3editor's inputs.
---@alias tickwood.FileFn fun(actor: any, bb: tickwood.Blackboard, dt: number, args: any, ...: any): ...any
---@alias tickwood.Leaves table<string, tickwood.FileFn|userdata|table>

---@alias tickwood.new.Custom
---| fun(...: any): tickwood.Node
---| {Create: fun(...: any): tickwood.Node}

---@class tickwood.Hooks
---@field start? fun(actor: any, bb: tickwood.Blackboard): any Returns the run's state.
---@field tick? fun(actor: any, bb: tickwood.Blackboard, dt: number, state: any): tickwood.Answer
---@field stop? fun(actor: any, bb: tickwood.Blackboard, outcome: tickwood.Outcome, state: any)
---@field resume? fun(actor: any, bb: tickwood.Blackboard, state: any): any Stands for `start` after a Restore.

---@class tickwood.CompositeOptions
---@field [integer] tickwood.Child

---@class tickwood.StateOptions
---@field final? boolean Its result ends the machine.

---@class tickwood: tickwood.Constructors
---@field WAITING tickwood.Status
---@field RUNNING tickwood.Status
---@field SUCCESS tickwood.Status
---@field FAILURE tickwood.Status
---@field ERROR tickwood.Status
local bt = {}

---Makes the constructor of a leaf, decorator or composite of your own.
---@param type_name string Tells this sort of node from others in drawings, reloads and saves.
---@param definition tickwood.Definition
---@return tickwood.new.Custom
function bt.Define(type_name, definition) end

---Lets the expressions that are built from now on call these functions, as in "dist(actor, target)".
---@param functions table<string, function>
function bt.Functions(functions) end

---Finds what is allowed but is most likely a mistake, such as a misspelt key.
---@param node tickwood.Node
---@param options? tickwood.LintOptions
---@return tickwood.Warning[]
function bt.Lint(node, options) end

---Makes a world, which ticks a crowd of agents in one call.
---@param options? tickwood.WorldOptions
---@return tickwood.World
function bt.World(options) end

---Makes a blackboard.
---@param values? table<string, any>
---@param parent? tickwood.Blackboard
---@return tickwood.Blackboard
function bt.Blackboard(values, parent) end

---The agent being ticked. Outside a leaf or a test it gives nil.
---@return tickwood.Agent
function bt.Self() end

---In a Coroutine, waits for the next tick.
---@return number dt
function bt.Yield() end

---In a Coroutine, waits that long, and at least for the next tick.
---@param seconds number|number[]|string|function `{min, max}` draws a value.
function bt.Sleep(seconds) end

---In a Coroutine, waits for an event.
---@param event string
---@return any payload
function bt.Await(event) end

---In a Coroutine, has `fn` called however the run ends.
---@param fn function
function bt.Defer(fn) end

---The bytes that the engine holds, which `collectgarbage("count")` does not see.
---@return integer
function bt.Memory() end

---Loads a tree from a file, whose format is told from its content.
---@param path string
---@param leaves? tickwood.Leaves
---@param options? tickwood.LoadOptions
---@return tickwood.Node
function bt.Load(path, leaves, options) end

---Loads a tree from the text of a file, or from a table of the same shape.
---@param text string|table
---@param leaves? tickwood.Leaves
---@param options? tickwood.LoadOptions
---@return tickwood.Node
function bt.Parse(text, leaves, options) end

---Writes a tree in Tickwood's JSON.
---@param node tickwood.Node
---@param leaves? tickwood.Leaves Gives functions their names.
---@return string
function bt.Dump(node, leaves) end

---Marks a function as one that builds a node for each use of a name in a file.
---@param build fun(args: table, children: tickwood.Node[], use: tickwood.Use): tickwood.Child
---@return tickwood.Template
function bt.Template(build) end
